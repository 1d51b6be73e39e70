package ui

import (
	"cmp"
	"strings"

	"dowser/session/page"
)

// words is a search in which every word must occur, in any order and case. On
// a long list that finds what was meant, where fuzzy matching finds noise.
type words []string

func wordsOf(text string) words { return strings.Fields(strings.ToLower(text)) }

// within takes text that is in lower case already.
func (w words) within(lower string) bool {
	for _, word := range w {
		if !strings.Contains(lower, word) {
			return false
		}
	}
	return true
}

// filter narrows a list to the rows that show some words.
type filter struct {
	text    string
	words   words
	editing bool
	// dropping is set while a drag's target is sought, for which a container is as good as its text.
	dropping bool
	// texts holds what each row of the snapshot shows, in lower case, from the first search on.
	texts []string
}

func (f *filter) set(text string) { f.text, f.words = text, wordsOf(text) }

func (f *filter) active() bool { return len(f.words) > 0 }

func (f *filter) passes(snap *page.Snapshot, i int) bool {
	if !f.active() {
		return true
	}
	if f.texts == nil {
		f.texts = make([]string, len(snap.Elements))
		for i := range snap.Elements {
			f.texts[i] = searchText(&snap.Elements[i])
		}
	}
	return f.words.within(f.texts[i])
}

// searchText starts with the name and a line break, for [filter.best].
func searchText(e *page.Element) string {
	return strings.ToLower(cmp.Or(e.Name, e.Context) + "\n" + e.Role + " " + e.Context + " " + e.Value + " " + stateNames(e.States&^page.Offscreen))
}

// best returns the first row whose name is the filter's text, or else starts
// with it, or else holds its words. A container, which is named after the text
// in it, comes after that text.
func (f *filter) best(rows []row) int {
	phrase := strings.Join(f.words, " ")
	best, bestRank := 0, 0
	for i, r := range rows {
		name, _, _ := strings.Cut(f.texts[r.element.Index], "\n")
		switch {
		case name == phrase && (r.element.Kind != page.Container || f.dropping):
			return i
		case bestRank < 3 && name == phrase:
			best, bestRank = i, 3
		case bestRank < 2 && strings.HasPrefix(name, phrase):
			best, bestRank = i, 2
		case bestRank < 1 && f.words.within(name):
			best, bestRank = i, 1
		}
	}
	return best
}

// stateNames spells the states that a row shows.
func stateNames(states page.States) string {
	if states &^= page.Secret; states == 0 {
		return ""
	}
	return strings.Join(states.Names(), ", ")
}
