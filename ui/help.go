package ui

import (
	"fmt"
	"strings"

	"dowser/actions"
	"dowser/ui/draw"
)

// helpPane lists the keys as they are bound, the signs in the list, and the steps.
type helpPane struct{ reader }

func (*helpPane) view(s *scene) { s.noSide = true }

func newHelpPane(a *app) *helpPane {
	h := &helpPane{app: a, title: "Help"}
	add := func(paragraphs ...draw.Line) { h.blocks = append(h.blocks, block{paragraphs: paragraphs}) }

	add(draw.Plain.Line("Type a number, then a key: 12" + a.keys.Key("hover") + " hovers element 12. In the list, + marks a new row and ~ a changed one."))
	for i, b := range a.keys.Bindings {
		if i == 0 || b.Section != a.keys.Bindings[i-1].Section {
			add(nil, draw.Strong.Line(b.Section))
		}
		keys, name := fmt.Sprintf("  %-14s ", strings.Join(b.Keys, ", ")), fmt.Sprintf("%-16s", b.Command)
		add(draw.Line{draw.Accent.Span(keys), draw.Dim.Span(name), draw.Plain.Span(b.Summary)})
	}
	add(nil, draw.Strong.Line("Steps and tool calls, after "+a.keys.Key("step")+" (T is a number or a selector)"))
	for _, verb := range actions.Verbs() {
		var paragraphs []draw.Line
		for _, usage := range verb.Usage() {
			paragraphs = append(paragraphs, draw.Line{draw.Plain.Span("  "), draw.Link.Span(usage)})
		}
		add(append(paragraphs, draw.Line{draw.Plain.Span("      "), draw.Plain.Span(verb.Summary)})...)
	}
	return h
}
