package record

import (
	"cmp"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
)

// How many characters of a text, and of an element's name, are spoken.
const (
	maxText = 200
	maxName = 80
)

// words tells a person how to do a plain step, for a report's repro steps.
func (r *recorder) words(step actions.Step) string {
	return page.Clean(step.Verb().Words(speaker{r.x, r.aims, step.Targets()}))
}

// speaker is the [actions.Speaker] for one step.
type speaker struct {
	x       *actions.Executor
	aims    map[int]resolved
	targets []*actions.Target
}

func (s speaker) Element(t *actions.Target) page.Element {
	return s.aims[slices.Index(s.targets, t)].element
}

func (s speaker) Target(t *actions.Target) string {
	switch aim, found := s.aims[slices.Index(s.targets, t)]; {
	case found:
		return secret.RedactURLs(s.x.Scrub(Spoken(aim.element, cmp.Or(aim.selector, t.Selector))))
	case t.Selector != "":
		return secret.RedactURLs(t.Selector)
	}
	return "element " + t.String()
}

func (speaker) Text(texts ...actions.Text) string {
	spoken := make([]string, len(texts))
	for i, text := range texts {
		if spoken[i] = text.String(); !text.Secret {
			spoken[i] = "“" + secret.RedactURLs(page.Shorten(text.Value, maxText)) + "”"
		}
	}
	return strings.Join(spoken, " and ")
}

func (s speaker) URL(url actions.Text) string {
	if url.Secret {
		return url.String()
	}
	return redactAddress(s.x.ShortURL(url.Value))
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
		spoken = "the “" + page.Shorten(e.Name, maxName) + "” " + noun
	} else if e.Context == "" && selector != "" {
		spoken += " " + selector
	}
	if e.Context != "" {
		spoken += " (" + page.Shorten(e.Context, maxName) + ")"
	}
	return spoken
}
