package main

import (
	"encoding/json"
	"fmt"

	"dowser/session/inpage"
	"dowser/session/page"
)

// tables writes the constants that Go and the page must agree on as a module.
func tables() string {
	return table("State", "page.States", map[string]page.States{
		"checked": page.Checked, "mixed": page.Mixed, "selected": page.Selected, "pressed": page.Pressed,
		"expanded": page.Expanded, "collapsed": page.Collapsed, "disabled": page.Disabled, "readOnly": page.ReadOnly,
		"required": page.Required, "invalid": page.Invalid, "focused": page.Focused, "secret": page.Secret,
		"draggable": page.Draggable, "hoverMenu": page.HoverMenu, "covered": page.Covered, "offscreen": page.Offscreen,
		"hidden": page.Hidden, "guessed": page.Guessed,
	}) + table("Takes", "page.Takes", map[string]page.Takes{
		"nothing": page.TakesNothing, "text": page.TakesText, "option": page.TakesOption, "file": page.TakesFile, "range": page.TakesRange,
	}) + table("Kind", "page.Kind, and the two more kinds of inpage/list.go", map[string]page.Kind{
		"control": page.Control, "text": page.Text, "container": page.Container, "group": inpage.GroupRow, "frame": inpage.FrameRow,
	}) + table("Context", "The depths of a context that count no ancestors: see page.ByItem", map[string]uint16{
		"byItem": page.ByItem, "byOrder": page.ByOrder, "ownHint": page.OwnHint,
	}) + table("Limit", "The limits of a scan: see inpage/list.go", map[string]int{
		"depth": inpage.MaxDepth, "rows": inpage.MaxRows,
	}) + fmt.Sprintf("\n/** inpage.MainName. */\nexport const ownScript = %q;\n", inpage.MainName)
}

func table[T ~uint8 | ~uint16 | ~uint32 | ~int](name, about string, values map[string]T) string {
	numbers := map[string]int{} // States would encode as names
	for key, value := range values {
		numbers[key] = int(value)
	}
	object, _ := json.MarshalIndent(numbers, "", "  ") // numbers always encode
	return fmt.Sprintf("\n/** %s. */\nexport const %s = %s;\n", about, name, object)
}
