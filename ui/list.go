package ui

import (
	"slices"
	"time"

	"dowser/session/page"
)

// list is the numbered rows of a page that keeps changing, and the user's place
// among them. It holds the rules that keep a keystroke from hitting something
// that the user did not choose, and knows neither browser nor terminal.
type list struct {
	snap *page.Snapshot
	rows []row
	window

	// cursor is the row of the selected element. With nothing selected, it is
	// the row that the next move down lands on.
	cursor   int
	selected bool

	filter filter
	// passing counts the elements among the rows, and marked those with a mark.
	passing, marked int
	// revealed rows belong to a menu or dialog that opened, and pass the filter.
	revealed map[page.Ref]bool
	// guest was chosen though the filter hides it, and passes until another is.
	guest page.Ref

	// Marks show the change since baseline, the list before the last action.
	baseline *page.Snapshot
	marks    map[page.Ref]mark
	// arriving is set while the action that brought a new page still runs. What
	// that page fills in meanwhile is part of it, and no change.
	arriving bool

	// recent are the lists that the page replaced by itself in the last second.
	recent []replaced
}

// row is an element or, where heading is set, the title above the element.
type row struct {
	element *page.Element
	heading bool
}

type mark uint8

const (
	markAdded mark = iota + 1
	markChanged
)

// cause says who changed the page.
type cause struct {
	// user is set while one of the user's actions runs, and target is its element.
	user   bool
	target page.Ref
}

func newList() *list { return &list{snap: &page.Snapshot{}} }

// current returns the selected element.
func (l *list) current() (page.Element, bool) {
	if !l.selected {
		return page.Element{}, false
	}
	return *l.rows[l.cursor].element, true
}

// show replaces the list with a newer one.
func (l *list) show(snap *page.Snapshot, by cause, now time.Time) {
	old := l.snap
	was, selected := l.current()
	l.snap, l.filter.texts = snap, nil
	l.remember(old, by, now)

	added := page.Compare(old, snap).Added
	fresh := old.Tab != snap.Tab || (len(added) == snap.Controls && !sameDocument(old, snap))
	if fresh {
		l.revealed, l.cursor, l.top, selected = nil, 0, 0, false
		if !l.filter.editing {
			l.filter.set("")
		}
	}
	l.arriving = by.user && (l.arriving || fresh || len(old.Elements) == 0)
	if fresh = fresh || l.arriving; fresh {
		l.baseline = snap
	}
	l.mark()

	is, present := snap.Find(was.Ref)
	selected = selected && present && stillMeans(was, is, old, snap, by)
	l.rebuild(is.Ref, selected)
	covering := len(added) > 0 && !fresh && covered(snap) > covered(old)
	l.reveal(slices.DeleteFunc(added, func(e page.Element) bool { return !opened(e, fresh, covering) }))
}

func sameDocument(a, b *page.Snapshot) bool {
	if len(a.Elements) > 0 && len(b.Elements) > 0 {
		return a.Elements[0].Ref.Doc == b.Elements[0].Ref.Doc
	}
	return a.URL == b.URL
}

// opened reports whether a new row is part of something that popped up. The
// menus that a page loads with are part of the page; its dialogs are not. Many
// a dialog has no role, and is known only by covering what was there.
func opened(e page.Element, newPage, covering bool) bool {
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

// stillMeans reports whether a node is still the element that the user chose.
// Lists recycle their nodes, so a new label makes it another one, unless the
// user's own action relabelled it (Play to Pause) and no row moved into its place.
func stillMeans(was, is page.Element, before, after *page.Snapshot, by cause) bool {
	if sameLabel(was, is) {
		return true
	}
	if by.target != was.Ref || after.Controls < before.Controls {
		return false
	}
	if was.Name == is.Name && was.Context != "" && !sameButForDigits(was.Context, is.Context) {
		return false
	}
	return !slices.ContainsFunc(before.Elements, func(e page.Element) bool { return sameLabel(e, is) })
}

func sameLabel(a, b page.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Context == b.Context
}

// sameButForDigits holds for a row whose count or price was stepped.
func sameButForDigits(a, b string) bool {
	digit := func(r rune) bool { return r >= '0' && r <= '9' }
	return slices.Equal(slices.DeleteFunc([]rune(a), digit), slices.DeleteFunc([]rune(b), digit))
}

// beginAction makes the marks show what the coming action changes.
func (l *list) beginAction() { l.baseline, l.marks, l.marked, l.arriving = l.snap, nil, 0, false }

func (l *list) mark() {
	diff := page.Compare(l.baseline, l.snap)
	l.marks = make(map[page.Ref]mark, len(diff.Added)+len(diff.Changed))
	for _, e := range diff.Added {
		l.marks[e.Ref] = markAdded
	}
	for _, e := range diff.Changed {
		l.marks[e.Ref] = markChanged
	}
}

// rebuild works out the rows in sight. The cursor goes to the node keep, and
// keeps its line on the screen; if selected is false or the node is not among
// the rows, it stays where it was and selects nothing.
func (l *list) rebuild(keep page.Ref, selected bool) {
	line := l.cursor - l.top
	l.rows, l.passing, l.marked, l.selected = l.rows[:0], 0, 0, false
	var last *page.Element
	for i := range l.snap.Elements {
		e := &l.snap.Elements[i]
		if !l.filter.passes(l.snap, i) && !l.revealed[e.Ref] && e.Ref != l.guest {
			continue
		}
		if startsGroup(last, e) {
			l.rows = append(l.rows, row{e, true})
		}
		if selected && e.Ref == keep {
			l.cursor, l.selected = len(l.rows), true
			l.top = l.cursor - line
		}
		l.rows, last = append(l.rows, row{e, false}), e
		if l.passing++; l.marks[e.Ref] != 0 {
			l.marked++
		}
	}
	l.cursor = min(l.cursor, len(l.rows))
	l.clamp(len(l.rows))
}

func startsGroup(last, e *page.Element) bool {
	if last == nil {
		return e.Group != nil
	}
	if (last.Kind == page.Control) != (e.Kind == page.Control) {
		return true
	}
	if last.Group == nil || e.Group == nil {
		return last.Group != e.Group
	}
	return last.Group.Ref != e.Group.Ref
}

// reveal brings elements into view, through the filter. The cursor stays.
func (l *list) reveal(elements []page.Element) {
	if len(elements) == 0 {
		return
	}
	l.revealed = make(map[page.Ref]bool, len(elements))
	for _, e := range elements {
		l.revealed[e.Ref] = true
	}
	was, selected := l.current()
	l.rebuild(was.Ref, selected)
	if first := l.rowOf(elements[0].Ref); first >= 0 {
		l.bring(first-1, max(first, l.rowOf(elements[len(elements)-1].Ref)), len(l.rows))
	}
}

func (l *list) rowOf(ref page.Ref) int {
	return slices.IndexFunc(l.rows, func(r row) bool { return !r.heading && r.element.Ref == ref })
}

// choose selects a node. The filter stays, since the first digit of a number is seldom a row that passes it.
func (l *list) choose(ref page.Ref) {
	if _, listed := l.snap.Find(ref); !listed {
		l.selected = false
		return
	}
	if l.filter.active() {
		l.guest = ref
		l.rebuild(ref, false)
	}
	l.selectRow(l.rowOf(ref))
}

// selectRow puts the cursor on a row, or below it if it is a heading.
func (l *list) selectRow(at int) {
	if len(l.rows) == 0 {
		return
	}
	at = max(0, min(at, len(l.rows)-1))
	if l.rows[at].heading {
		at++
	}
	l.cursor, l.selected = at, true
	l.bring(at-1, at+1, len(l.rows))
}

// move goes down by some rows, or up if the count is negative.
func (l *list) move(by int) {
	to := l.cursor + by
	if !l.selected && by > 0 {
		to--
	}
	if by < 0 && to > 0 && to < len(l.rows) && l.rows[to].heading {
		to--
	}
	l.selectRow(to)
}

// nextChange selects the next marked row, going round at the end.
func (l *list) nextChange() bool {
	start := l.cursor
	if l.selected {
		start++
	}
	for i := range l.rows {
		if at := (start + i) % len(l.rows); !l.rows[at].heading && l.marks[l.rows[at].element.Ref] != 0 {
			l.selectRow(at)
			return true
		}
	}
	return false
}

// setFilter narrows the rows and selects the best match. Lifting the filter keeps the selection.
func (l *list) setFilter(text string) {
	was, selected := l.current()
	l.filter.set(text)
	l.revealed, l.guest = nil, page.Ref{}
	l.rebuild(was.Ref, selected)
	if l.filter.active() {
		l.top = 0
		l.selectRow(l.filter.best(l.rows))
	}
}
