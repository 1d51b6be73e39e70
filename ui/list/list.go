// Package list is the numbered rows of a page that keeps changing, and the user's place among them.
// It holds the rules that keep a key from hitting something that the user did not choose, and knows no app.
package list

import (
	"slices"
	"time"

	"dowser/session/page"
	"dowser/ui/draw"
)

// List owns the rows, the cursor, the filter and the marks. It belongs to one goroutine.
type List struct {
	snap *page.Snapshot
	rows []row
	draw.Window

	// cursor is the row of the selected element. With nothing selected, it is
	// the row that the next move down lands on.
	cursor   int
	selected bool

	filter filter
	// KeepFilter stops a new page from lifting the filter, which is being typed.
	KeepFilter bool
	// ForDrop makes a container as good a match as its text, since a drag can end on it.
	ForDrop bool
	// passing counts the elements among the rows, and marked those with a mark.
	passing, marked int
	// revealed rows belong to a menu or dialog that opened, and pass the filter.
	revealed map[page.Ref]bool
	// exempt was chosen though the filter hides it, and is shown until another is chosen.
	exempt page.Ref

	// marks are the signs of new and changed rows. They show the change since baseline, the list before the last action.
	baseline *page.Snapshot
	marks    map[page.Ref]draw.Span
	// loading is set while the action that brought a new page still runs. What
	// that page fills in meanwhile is part of it, and no change.
	loading bool

	// recent are the lists that the page replaced by itself in the last second.
	recent []replaced
}

// row is an element or, where heading is set, the title above the element.
type row struct {
	element *page.Element
	heading bool
}

// Cause says who changed the page.
type Cause struct {
	// ByUser is set while one of the user's actions runs, and Target is its element.
	ByUser bool
	Target page.Ref
}

// New returns an empty list.
func New() *List { return &List{snap: &page.Snapshot{}} }

// Snapshot is the page that the rows are of.
func (l *List) Snapshot() *page.Snapshot { return l.snap }

// Filtered reports whether a filter narrows the rows.
func (l *List) Filtered() bool { return l.filter.active() }

// SetHeight says how many rows are in sight.
func (l *List) SetHeight(rows int) { l.Resize(rows, l.cursor) }

// Current returns the selected element.
func (l *List) Current() (page.Element, bool) {
	if !l.selected {
		return page.Element{}, false
	}
	return *l.rows[l.cursor].element, true
}

// Show replaces the list with a newer one.
func (l *List) Show(snap *page.Snapshot, by Cause, now time.Time) {
	old := l.snap
	was, selected := l.Current()
	l.snap, l.filter.texts = snap, nil
	l.recent = l.Seen(now).earlier
	if !by.ByUser {
		l.recent = append(l.recent, replaced{old.Elements, snap.Elements, now})
	}

	added := page.Compare(old, snap).Added
	fresh := old.Tab != snap.Tab || (len(added) == snap.Controls && !SameDocument(old, snap))
	if fresh {
		l.revealed, l.cursor, l.Top, selected = nil, 0, 0, false
		if !l.KeepFilter {
			l.filter.set("")
		}
	}
	l.loading = by.ByUser && (l.loading || fresh || len(old.Elements) == 0)
	if fresh = fresh || l.loading; fresh {
		l.baseline = snap
	}
	l.mark()

	is, present := snap.Find(was.Ref)
	selected = selected && present && isStillChosen(was, is, old, snap, by)
	l.rebuild(is.Ref, selected)
	covering := len(added) > 0 && !fresh && covered(snap) > covered(old)
	l.Reveal(slices.DeleteFunc(added, func(e page.Element) bool { return !poppedUp(e, fresh, covering) }))
}

// SameDocument reports whether two lists are of one document, with no navigation between them.
func SameDocument(a, b *page.Snapshot) bool {
	if len(a.Elements) > 0 && len(b.Elements) > 0 {
		return a.Elements[0].Ref.Doc == b.Elements[0].Ref.Doc
	}
	return a.URL == b.URL
}

// poppedUp reports whether a new row is part of something that popped up. The
// menus that a page loads with are part of the page; its dialogs are not. Many
// a dialog has no role, and is known only by covering what was there.
func poppedUp(e page.Element, newPage, covering bool) bool {
	if !newPage {
		return e.Group.Popup() || (covering && !e.States.Has(page.Covered|page.Offscreen))
	}
	for g := e.Group; g != nil; g = g.Parent {
		if g.Role == "dialog" || g.Role == "alertdialog" {
			return true
		}
	}
	return false
}

func covered(snap *page.Snapshot) int {
	total := 0
	for i := range snap.Controls {
		if snap.Elements[i].States.Has(page.Covered) {
			total++
		}
	}
	return total
}

// isStillChosen reports whether a node is still the element that the user chose.
// Lists recycle their nodes, so a new label makes it another one, unless the
// user's own action relabelled it (Play to Pause) and no row moved into its place.
func isStillChosen(was, is page.Element, before, after *page.Snapshot, by Cause) bool {
	if SameLabel(was, is) {
		return true
	}
	if by.Target != was.Ref || after.Controls < before.Controls {
		return false
	}
	if was.Name == is.Name && was.Context != "" && !SameButForDigits(was.Context, is.Context) {
		return false
	}
	return !slices.ContainsFunc(before.Elements, func(e page.Element) bool { return SameLabel(e, is) })
}

// SameLabel reports whether two rows read alike.
func SameLabel(a, b page.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Context == b.Context
}

// SameButForDigits reports whether two texts differ at most in digits, as when a count or a price goes up.
func SameButForDigits(a, b string) bool {
	digit := func(r rune) bool { return r >= '0' && r <= '9' }
	return slices.Equal(slices.DeleteFunc([]rune(a), digit), slices.DeleteFunc([]rune(b), digit))
}

// BeginAction makes the marks show what the coming action changes.
func (l *List) BeginAction() { l.baseline, l.marks, l.marked, l.loading = l.snap, nil, 0, false }

func (l *List) mark() {
	diff := page.Compare(l.baseline, l.snap)
	l.marks = make(map[page.Ref]draw.Span, len(diff.Added)+len(diff.Changed))
	for _, e := range diff.Added {
		l.marks[e.Ref] = draw.Good.Span("+ ")
	}
	for _, e := range diff.Changed {
		l.marks[e.Ref] = draw.Warn.Span("~ ")
	}
}

// rebuild works out the rows in sight. The cursor goes to the node keep, and
// keeps its line on the screen; if selected is false or the node is not among
// the rows, it stays where it was and selects nothing.
func (l *List) rebuild(keep page.Ref, selected bool) {
	line := l.cursor - l.Top
	l.rows, l.passing, l.marked, l.selected = l.rows[:0], 0, 0, false
	var last *page.Element
	for i := range l.snap.Elements {
		e := &l.snap.Elements[i]
		if !l.filter.passes(l.snap, i) && !l.revealed[e.Ref] && e.Ref != l.exempt {
			continue
		}
		if startsGroup(last, e) {
			l.rows = append(l.rows, row{e, true})
		}
		if selected && e.Ref == keep {
			l.cursor, l.selected = len(l.rows), true
			l.Top = l.cursor - line
		}
		l.rows, last = append(l.rows, row{e, false}), e
		if l.passing++; l.marks[e.Ref].Text != "" {
			l.marked++
		}
	}
	l.cursor = min(l.cursor, len(l.rows))
	l.SetTotal(len(l.rows))
}

func startsGroup(last, e *page.Element) bool {
	switch {
	case last == nil:
		return e.Group != nil
	case (last.Kind == page.Control) != (e.Kind == page.Control):
		return true
	case last.Group == nil || e.Group == nil:
		return last.Group != e.Group
	}
	return last.Group.Ref != e.Group.Ref
}

// Reveal brings elements into view, through the filter. The cursor stays.
func (l *List) Reveal(elements []page.Element) {
	if len(elements) == 0 {
		return
	}
	l.revealed = make(map[page.Ref]bool, len(elements))
	for _, e := range elements {
		l.revealed[e.Ref] = true
	}
	was, selected := l.Current()
	l.rebuild(was.Ref, selected)
	if first := l.rowOf(elements[0].Ref); first >= 0 {
		l.Bring(first-1, max(first, l.rowOf(elements[len(elements)-1].Ref)))
	}
}

func (l *List) rowOf(ref page.Ref) int {
	return slices.IndexFunc(l.rows, func(r row) bool { return !r.heading && r.element.Ref == ref })
}

// Choose selects a node, or nothing if it is not listed. The filter
// stays, since the first digit of a number is seldom a row that passes it.
func (l *List) Choose(ref page.Ref) {
	if _, listed := l.snap.Find(ref); !listed {
		l.selected = false
		return
	}
	if l.filter.active() {
		l.exempt = ref
		l.rebuild(ref, false)
	}
	l.SelectRow(l.rowOf(ref))
}

// SelectRow puts the cursor on a row, or below it if it is a heading.
func (l *List) SelectRow(at int) {
	if len(l.rows) == 0 {
		return
	}
	at = max(0, min(at, len(l.rows)-1))
	if l.rows[at].heading {
		at++
	}
	l.cursor, l.selected = at, true
	l.Bring(at-1, at+1)
}

// SelectLine selects the row on a line of the pane, without scrolling it from under the mouse.
func (l *List) SelectLine(n int) {
	if at := l.Top + n; at < len(l.rows) && !l.rows[at].heading {
		l.cursor, l.selected = at, true
	}
}

// Move goes down by some rows, or up if the count is negative.
func (l *List) Move(by int) {
	to := l.cursor + by
	if !l.selected && by > 0 {
		to--
	}
	if by < 0 && to > 0 && to < len(l.rows) && l.rows[to].heading {
		to--
	}
	l.SelectRow(to)
}

// NextChange selects the next marked row, going round at the end.
func (l *List) NextChange() bool {
	start := l.cursor
	if l.selected {
		start++
	}
	for i := range l.rows {
		if at := (start + i) % len(l.rows); !l.rows[at].heading && l.marks[l.rows[at].element.Ref].Text != "" {
			l.SelectRow(at)
			return true
		}
	}
	return false
}

// SetFilter narrows the rows and selects the best match. Lifting the filter keeps the selection.
func (l *List) SetFilter(text string) {
	was, selected := l.Current()
	l.filter.set(text)
	l.revealed, l.exempt = nil, page.Ref{}
	l.rebuild(was.Ref, selected)
	if l.filter.active() {
		l.Top = 0
		l.SelectRow(l.filter.best(l.rows, l.ForDrop))
	}
}
