package ui

import (
	"fmt"
	"strings"

	"dowser/actions"
	"dowser/keymap"
)

// newHelp lists the keys as they are bound, the signs in the list, and the steps.
func newHelp(keys *keymap.Map) *reader {
	var blocks []block
	add := func(paragraphs ...paragraph) { blocks = append(blocks, block{paragraphs: paragraphs}) }
	heading := func(title string) { add(say(plain, ""), say(strong, title)) }
	entry := func(key, name, text string) {
		add(paragraph{line{{accent, fmt.Sprintf("  %-14s ", key)}, {dim, fmt.Sprintf("%-16s", name)}}, span{plain, text}})
	}

	add(say(plain, "Type a number, then a key: 12"+keys.Key(keymap.Hover)+" hovers element 12. "+
		"In the list, + marks a new row and ~ a changed one."))
	for _, section := range keys.Sections() {
		heading(section.Title)
		for _, b := range section.Bindings {
			entry(strings.Join(b.Keys, ", "), string(b.Command), b.Summary)
		}
	}
	heading("Steps and tool calls, after " + keys.Key(keymap.Step) + " (T is a number or a selector)")
	for _, verb := range actions.Verbs() {
		var paragraphs []paragraph
		for _, usage := range verb.Usage() {
			paragraphs = append(paragraphs, paragraph{line{{plain, "  "}}, span{linkTone, usage}})
		}
		add(append(paragraphs, paragraph{line{{plain, "      "}}, span{plain, verb.Summary}})...)
	}
	return &reader{kind: keymap.Help, title: "Help", blocks: blocks}
}
