package list

import (
	"cmp"
	"strings"

	"dowser/session/page"
)

// Words is a search in which every word must occur, in any order and case. On
// a long list that finds what was meant, where fuzzy matching finds noise.
type Words []string

// WordsOf makes a search of what was typed.
func WordsOf(text string) Words { return strings.Fields(strings.ToLower(text)) }

// Within reports whether a text, which is in lower case already, holds every word.
func (w Words) Within(lower string) bool {
	for _, word := range w {
		if !strings.Contains(lower, word) {
			return false
		}
	}
	return true
}

// filter narrows a list to the rows that show some words.
type filter struct {
	text  string
	words Words
	// texts holds what each row of the snapshot shows, in lower case, from the first search on.
	texts []string
}

func (f *filter) set(text string) { f.text, f.words = text, WordsOf(text) }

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
	return f.words.Within(f.texts[i])
}

// searchText starts with the name and a line break, for [filter.best].
func searchText(e *page.Element) string {
	return strings.ToLower(cmp.Or(e.Name, e.Context) + "\n" + e.Role + " " + e.Context + " " + e.Value + " " + stateNames(e.States&^page.Offscreen))
}

// best returns the first row whose name is the filter's text, or else starts
// with it, or else holds its words. A container, which is named after the text
// in it, comes after that text unless a drop is sought.
func (f *filter) best(rows []row, forDrop bool) int {
	const holds, starts, equals = 1, 2, 3
	phrase := strings.Join(f.words, " ")
	best, bestRank := 0, 0
	for i, r := range rows {
		name, _, _ := strings.Cut(f.texts[r.element.Index], "\n")
		switch {
		case name == phrase && (r.element.Kind != page.Container || forDrop):
			return i
		case bestRank < equals && name == phrase:
			best, bestRank = i, equals
		case bestRank < starts && strings.HasPrefix(name, phrase):
			best, bestRank = i, starts
		case bestRank < holds && f.words.Within(name):
			best, bestRank = i, holds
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
