package page

import (
	"slices"
	"strings"
)

// Diff is what changed between two snapshots of a tab. It compares controls and
// text, so it does not matter whether either was a list of everything.
type Diff struct {
	// URL is the new address, if it changed.
	URL     string
	Added   []Element
	Removed []Element
	Changed []Element
	// NewText and GoneText are blocks of text that came and went.
	NewText  []string
	GoneText []string
}

// Empty reports whether nothing changed.
func (d Diff) Empty() bool {
	return d.URL == "" && len(d.Added)+len(d.Removed)+len(d.Changed)+len(d.NewText)+len(d.GoneText) == 0
}

// Compare finds what changed from before to after. A page that could not be
// read at either moment differs by its URL only.
func Compare(before, after *Snapshot) Diff {
	var d Diff
	if before == nil || after == nil {
		return d
	}
	if before.URL != after.URL {
		d.URL = after.URL
	}
	if before.Blocked != nil || after.Blocked != nil {
		return d
	}
	d.compareControls(trimAlike(before.Elements[:before.Controls], after.Elements[:after.Controls]))
	old, now := changedLines(before.Texts, after.Texts)
	d.NewText, d.GoneText = missingText(now, old), missingText(old, now)
	if d.NewText == nil && d.GoneText == nil {
		d.NewText = missingText(now, nil) // the same lines in another order
	}
	return d
}

func (d *Diff) compareControls(old, now []Element) {
	left := make(map[Ref]*Element, len(old))
	for i := range old {
		left[old[i].Ref] = &old[i]
	}
	for i := range now {
		was, kept := left[now[i].Ref]
		delete(left, now[i].Ref)
		if !kept {
			d.Added = append(d.Added, now[i])
		} else if !alike(was, &now[i]) {
			d.Changed = append(d.Changed, now[i])
		}
	}
	for i := range old {
		if left[old[i].Ref] != nil {
			d.Removed = append(d.Removed, old[i])
		}
	}
}

// alike ignores the states that any scroll or click changes.
func alike(a, b *Element) bool {
	const incidental = Focused | Offscreen | Covered | HoverMenu
	return a.Ref == b.Ref && a.Role == b.Role && a.Name == b.Name && a.Value == b.Value &&
		(a.States^b.States)&^incidental == 0
}

// trimAlike drops the rows that both lists start and end with, which on a
// large page is nearly all of them.
func trimAlike(a, b []Element) (restA, restB []Element) {
	for len(a) > 0 && len(b) > 0 && alike(&a[0], &b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && alike(&a[len(a)-1], &b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// Arrivals returns the controls that were listed as off screen, and now are not.
func Arrivals(before, after *Snapshot) []Element {
	if before == nil || after == nil {
		return nil
	}
	old, now := before.Elements[:before.Controls], after.Elements[:after.Controls]
	shown := map[Ref]int{}
	for i := range now {
		if !now[i].States.Has(Offscreen) {
			shown[now[i].Ref] = i
		}
	}
	var arrived []Element
	for i := range old {
		if !old[i].States.Has(Offscreen) {
			continue
		}
		if at, onScreen := shown[old[i].Ref]; onScreen && alike(&old[i], &now[at]) {
			arrived = append(arrived, now[at])
		}
	}
	return arrived
}

// line is the blocks of text that stand side by side, such as the cells of a table's row. A value means nothing
// without the rest of its line, so lines come and go whole.
type line []Element

func (l line) String() string {
	words := make([]string, len(l))
	for i := range l {
		words[i] = l[i].Name
	}
	return strings.Join(words, "\t")
}

func sameLine(a, b *Element) bool { return a.Line != 0 && a.Line == b.Line && a.Ref.Doc == b.Ref.Doc }

// changedLines drops the lines that both lists of text start and end with. It goes by words and not by node, so
// text that was merely drawn again is no change.
func changedLines(old, now []Element) (oldLines, newLines []line) {
	shorter := min(len(old), len(now))
	head, tail := 0, 0
	for head < shorter && old[head].Name == now[head].Name {
		head++
	}
	if head == len(old) && head == len(now) {
		return nil, nil
	}
	cuts := func(texts []Element, at int) bool {
		return at > 0 && at < len(texts) && sameLine(&texts[at-1], &texts[at])
	}
	for cuts(old, head) || cuts(now, head) {
		head--
	}
	for head+tail < shorter && old[len(old)-1-tail].Name == now[len(now)-1-tail].Name {
		tail++
	}
	for tail > 0 && (cuts(old, len(old)-tail) || cuts(now, len(now)-tail)) {
		tail--
	}
	return linesOf(old[head : len(old)-tail]), linesOf(now[head : len(now)-tail])
}

func linesOf(texts []Element) (lines []line) {
	for start, i := 0, 1; i <= len(texts); i++ {
		if i == len(texts) || !sameLine(&texts[i-1], &texts[i]) {
			lines, start = append(lines, texts[start:i]), i
		}
	}
	return lines
}

// missingText returns the texts of the lines that others lacks.
func missingText(lines, others []line) (missing []string) {
	count := make(map[string]int, len(others))
	for _, l := range others {
		count[l.String()]++
	}
	for _, l := range lines {
		words := l.String()
		if count[words]--; count[words] < 0 {
			missing = slices.AppendSeq(missing, strings.SplitSeq(words, "\t"))
		}
	}
	return missing
}
