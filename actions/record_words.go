package actions

import (
	"cmp"
	"strings"

	"dowser/actions/secret"
	"dowser/session/page"
)

// words tells a person how to do a plain step, for a report's repro steps.
func (r *recorder) words(step Step) string {
	blanks := []string{"{text}", r.spokenTexts(step), "{mode}", strings.Replace(cmp.Or(step.Mode, ModeOn), ModeOn, "onto", 1)}
	for slot, target := range step.Targets {
		blanks = append(blanks, []string{"{first}", "{second}"}[slot], r.spokenTarget(slot, target))
	}
	for i, n := range step.Numbers {
		blanks = append(blanks, []string{"{x}", "{y}"}[i], writeNumber(n))
	}
	return page.Clean(strings.NewReplacer(blanks...).Replace(sentence(step, r.aims[0].element)))
}

// sentence is the pattern of a step's words; first is its first target, if that was found.
func sentence(step Step, first page.Element) string {
	switch {
	case step.Verb == "click" && first.Role == "checkbox" && first.States.Has(page.Checked):
		return "Untick {first}"
	case step.Verb == "click" && first.Role == "checkbox":
		return "Tick {first}"
	case step.Verb == "type" && (first.Takes == page.TakesOption || first.Takes == page.TakesRange):
		return "Set {first} to {text}"
	case step.Verb == "type" && step.Texts[0] == Text{}:
		return "Clear {first}"
	case step.Verb == "scroll" && step.Mode != "" && len(step.Numbers) > 0:
		return "Scroll " + step.Mode + " by {x} pixels"
	case step.Verb == "dialog" && len(step.Texts) > 0:
		return "Answer the dialog with {text}"
	case step.Mode == ModeText && len(step.Targets) == 0:
		return "Check that the page shows {text}"
	}
	sentences := map[string]string{
		"visit": "Open {text}", "back": "Go back", "forward": "Go forward", "reload": "Reload the page", "stop": "Stop the page",
		"tab": "Switch to tab {x}", "tab new": "Open a new tab", "tab close": "Close the tab",
		"click": "Click {first}", "click --force": "Click where {first} is, whatever covers it",
		"double-click": "Double-click {first}", "right-click": "Right-click {first}",
		"hover": "Hover over {first}", "hover-click": "Hover over {first}, then click {second}",
		"drag": "Drag {first} and drop it {mode} {second}", "drag by": "Drag {first} by {x} pixels across and {y} down",
		"scroll": "Scroll to {first}", "scroll down": "Scroll down", "scroll up": "Scroll up", "find": "Find {text} on the page",
		"type": "Type {text} into {first}", "press": "Press {text}", "select": "Choose {text} in {first}", "upload": "Give {text} to {first}",
		"dialog accept": "Accept the dialog", "dialog dismiss": "Dismiss the dialog", "auth": "Sign in as {text}",
		"wait": "Wait for {first}", "expect": "Check that {first} is {mode}", "expect url": "Check that the address matches {text}",
		"expect text": "Check that {first} shows {text}", "expect value": "Check that {first} holds {text}",
		"set viewport": "Make the viewport {text} pixels", "screenshot": "Save a screenshot as {text}", "save-state": "Save cookies and storage in {text}",
	}
	return cmp.Or(sentences[step.Verb+" "+step.Mode], sentences[step.Verb], step.Verb+" {text}")
}

func (r *recorder) spokenTexts(step Step) string {
	spoken := make([]string, len(step.Texts))
	for i, text := range step.Texts {
		switch {
		case text.Secret, step.Verb == "press", step.Verb == "set":
			spoken[i] = text.String()
		case step.Verb == "visit", step.Mode == ModeURL:
			spoken[i] = redactAddress(r.x.ShortURL(text.Value))
		default:
			spoken[i] = "“" + secret.RedactURLs(page.Shorten(text.Value, 200)) + "”"
		}
	}
	return strings.Join(spoken, " and ")
}

func (r *recorder) spokenTarget(slot int, target Target) string {
	aim, found := r.aims[slot]
	switch {
	case found:
		return secret.RedactURLs(r.x.Scrub(Spoken(aim.element, cmp.Or(aim.selector, target.Selector))))
	case target.Selector != "":
		return secret.RedactURLs(target.Selector)
	}
	return "element " + target.String()
}

// Spoken names an element as a person would: the “Remove” button (Teapot). One
// that has no name goes by its selector, if one is given.
func Spoken(e page.Element, selector string) string {
	noun := cmp.Or(map[string]string{
		"textbox": "field", "searchbox": "search field", "spinbutton": "number field", "combobox": "drop-down", "listbox": "list",
		"radio": "radio button", "menuitem": "menu item", "menuitemcheckbox": "menu item", "menuitemradio": "menu item",
		"listitem": "list item", "treeitem": "tree item", "img": "image", "clickable": "item", "generic": "element", "paragraph": "text",
	}[e.Role], e.Role, "element")
	spoken := "the " + noun
	if e.Name != "" {
		spoken = "the “" + page.Shorten(e.Name, 80) + "” " + noun
	} else if e.Context == "" && selector != "" {
		spoken += " " + selector
	}
	if e.Context != "" {
		spoken += " (" + page.Shorten(e.Context, 80) + ")"
	}
	return spoken
}
