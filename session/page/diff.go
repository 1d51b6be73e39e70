package page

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
	old, now := trimAlike(before.Texts, after.Texts)
	d.NewText, d.GoneText = missingText(now, old), missingText(old, now)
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

// alike ignores the states that any scroll or click changes in passing.
func alike(a, b *Element) bool {
	const passing = Focused | Offscreen | Covered | HoverMenu
	return a.Ref == b.Ref && a.Role == b.Role && a.Name == b.Name && a.Value == b.Value &&
		(a.States^b.States)&^passing == 0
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

// missingText returns the texts of rows that others lacks. It goes by words and
// not by node, so text that was merely drawn again is no change.
func missingText(rows, others []Element) []string {
	count := make(map[string]int, len(others))
	for i := range others {
		count[others[i].Name]++
	}
	var missing []string
	for i := range rows {
		if count[rows[i].Name]--; count[rows[i].Name] < 0 {
			missing = append(missing, rows[i].Name)
		}
	}
	return missing
}
