package main

import (
	"encoding/json"
	"fmt"

	"dowser/session/page"
)

// tables writes the constants that Go and the page must agree on as a module.
func tables() string {
	return table("State", map[string]page.States{
		"checked": page.Checked, "mixed": page.Mixed, "selected": page.Selected, "pressed": page.Pressed,
		"expanded": page.Expanded, "collapsed": page.Collapsed, "disabled": page.Disabled, "readOnly": page.ReadOnly,
		"required": page.Required, "invalid": page.Invalid, "focused": page.Focused, "secret": page.Secret,
		"draggable": page.Draggable, "hoverMenu": page.HoverMenu, "covered": page.Covered, "offscreen": page.Offscreen,
		"hidden": page.Hidden, "guessed": page.Guessed,
	}) + table("Takes", map[string]page.Takes{
		"nothing": page.TakesNothing, "text": page.TakesText, "option": page.TakesOption, "file": page.TakesFile, "range": page.TakesRange,
	})
}

func table[T ~uint8 | ~uint16 | ~uint32](name string, values map[string]T) string {
	numbers := map[string]uint32{}
	for key, value := range values {
		numbers[key] = uint32(value)
	}
	object, _ := json.MarshalIndent(numbers, "", "  ") // numbers always encode
	return fmt.Sprintf("\nexport const %s = %s;\n", name, object)
}
