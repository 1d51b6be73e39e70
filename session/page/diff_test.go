package page_test

import (
	"slices"
	"strings"
	"testing"

	"dowser/session/page"
)

// texts makes a page of lines that are separated by "/", each of blocks that are separated by spaces.
func texts(lines string) *page.Snapshot {
	list := &page.Snapshot{}
	for i, line := range strings.Split(lines, "/") {
		for block := range strings.FieldsSeq(line) {
			list.Texts = append(list.Texts, page.Element{Name: block, Line: int32(i + 1)})
		}
	}
	return list
}

func TestChangedTextComesInWholeLines(t *testing.T) {
	for name, c := range map[string]struct{ before, after, came, went string }{
		"nothing":               {"a b/c", "a b/c", "", ""},
		"values that recur":     {"Top/Tea 27 paid/Oats 9 late", "Top/Salt 45 late/Rice 27 paid", "Salt 45 late Rice 27 paid", "Tea 27 paid Oats 9 late"},
		"one cell":              {"Tea 27 paid/Oats 9 late/End", "Tea 27 paid/Oats 8 late/End", "Oats 8 late", "Oats 9 late"},
		"a row less":            {"a 1/b 1/c 1", "a 1/c 1", "", "b 1"},
		"two changes far apart": {"1/a/b/c", "2/a/b/c/Saved", "2 Saved", "1"},
		"another order":         {"Top/a 1/b 2/End", "Top/b 2/a 1/End", "b 2 a 1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := page.Compare(texts(c.before), texts(c.after))
			if !slices.Equal(d.NewText, strings.Fields(c.came)) || !slices.Equal(d.GoneText, strings.Fields(c.went)) {
				t.Errorf("%q came and %q went", d.NewText, d.GoneText)
			}
		})
	}
}
