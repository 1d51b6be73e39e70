package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// Reader lists a tab. It owns a scanner for each of the tab's documents, and the session's lock guards that map.
type Reader struct {
	*Tab
	scanners map[*world]*scanner
}

func newReader(t *Tab) *Reader { return &Reader{t, map[*world]*scanner{}} }

// scannerOf returns a document's scanner. Making one drops those of the documents that have gone.
func (r *Reader) scannerOf(w *world) *scanner {
	return r.s.locked(func() *scanner {
		if r.scanners[w] == nil {
			maps.DeleteFunc(r.scanners, func(old *world, _ *scanner) bool { return r.s.renderers.worlds[old.frame] != old })
			r.scanners[w] = &scanner{world: w}
		}
		return r.scanners[w]
	})
}

// ensureScanned scans a document that never has been: shadow roots, and controls without markup, are known only from a scan.
func (r *Reader) ensureScanned(ctx context.Context, w *world) (err error) {
	if sc := r.scannerOf(w); !sc.scanned.Load() {
		_, err = sc.scan(ctx, inpage.ScanRequest{Offscreen: true})
	}
	return err
}

// scanTree is a document's scan with those of the frames that show in it.
type scanTree struct {
	documentScan
	// frames are in the order of their rows.
	frames []*scanTree
	// failure says why a frame has no rows.
	failure error
}

func (r *Reader) scanWithFrames(ctx context.Context, w *world, request inpage.ScanRequest) *scanTree {
	tree := &scanTree{}
	if tree.documentScan, tree.failure = r.scannerOf(w).scan(ctx, request); tree.failure != nil {
		return tree
	}
	var frames []*row
	for i := range tree.rows {
		if tree.rows[i].Kind == inpage.FrameRow {
			frames = append(frames, &tree.rows[i])
		}
	}
	tree.frames = make([]*scanTree, len(frames))
	parallel.Each(frames, func(i int, frame *row) {
		if child, err := w.child(ctx, frame.Ref.Node); child != nil {
			inner := request
			inner.Offscreen = request.Offscreen || frame.States.Has(page.Offscreen)
			tree.frames[i] = r.scanWithFrames(ctx, child, inner)
		} else {
			tree.frames[i] = &scanTree{failure: err}
		}
	})
	return tree
}

// List returns the tab's list: its controls or, with all, everything. It never
// fails and never hangs: a page that cannot be read is Blocked. It neither
// scrolls nor moves the pointer.
func (r *Reader) List(ctx context.Context, all bool) *page.Snapshot {
	list := &page.Snapshot{Tab: r.number, Elements: []page.Element{}}
	defer r.s.changes.noteListed(list, all, time.Now())
	var tree *scanTree
	// A page that redirects at once can be replaced more than once under the scan.
	const attempts = 5
	for range attempts {
		list.Seq = r.s.changes.listings.Add(1)
		top, err := r.topWorld(ctx)
		if tree = (&scanTree{failure: err}); err == nil {
			tree = r.scanWithFrames(ctx, top, inpage.ScanRequest{Containers: all})
		}
		if !errors.Is(tree.failure, errGone) {
			break
		}
		r.s.connection().CatchUp()
	}

	r.s.mu.Lock()
	if tree.failure == nil {
		r.title = tree.title
		// A dialog that opened while frames were being scanned has left those out.
		tree.failure = r.dialogs.obstacle()
	}
	list.URL, list.Title, list.Dialog = page.Clean(r.url), r.title, r.dialogs.shown()
	if r.load.status >= http.StatusBadRequest {
		list.Status = r.load.status
	}
	r.s.mu.Unlock()
	if tree.failure == nil && ctx.Err() != nil {
		tree.failure = cancelled(ctx)
	}
	if list.Blocked = page.AsError(tree.failure); list.Blocked != nil {
		return list
	}

	b := listBuilder{list: list, all: all}
	b.reserve(tree)
	b.add(tree, nil, &page.Element{})
	list.Controls = len(list.Elements)
	list.Elements = append(list.Elements, b.others...)
	for i := range list.Elements {
		list.Elements[i].Index = i
	}
	return list
}

// listBuilder flattens a tree of scans into a snapshot.
type listBuilder struct {
	list *page.Snapshot
	all  bool
	// others are the rows that are numbered after the controls.
	others []page.Element
}

func (b *listBuilder) reserve(tree *scanTree) {
	var counts [inpage.FrameRow + 1]int
	for i := range tree.rows {
		counts[tree.rows[i].Kind]++
	}
	b.list.Elements = slices.Grow(b.list.Elements, counts[page.Control])
	b.list.Texts = slices.Grow(b.list.Texts, counts[page.Text])
}

// add takes in a document's rows, which are out of sight if the frame that holds them is.
func (b *listBuilder) add(tree *scanTree, outer *page.Group, frame *page.Element) {
	switch tree.limit {
	case "depth":
		b.list.Limit = fmt.Sprintf("what is nested more than %s levels deep is left out", thousands(inpage.MaxDepth))
	case "rows":
		b.list.Limit = fmt.Sprintf("the list stops at %s rows a document", thousands(inpage.MaxRows))
	}
	b.list.Drawing = b.list.Drawing || tree.drawing
	groups := map[int32]*page.Group{0: outer}
	node, group, frames := int32(0), outer, tree.frames
	for i := range tree.rows {
		e := tree.rows[i].Element
		if tree.rows[i].group != node {
			node, group = tree.rows[i].group, groups[tree.rows[i].group]
		}
		e.Group = group
		if !e.States.Has(page.Offscreen) && frame.States.Has(page.Offscreen|page.Covered) {
			e.States |= frame.States & (page.Offscreen | page.Covered)
			e.Cover = frame.Cover
		}
		switch e.Kind {
		case page.Control:
			b.list.Elements = append(b.list.Elements, e)
		case inpage.GroupRow:
			groups[e.Ref.Node] = &page.Group{Ref: e.Ref, Role: e.Role, Name: e.Name, Parent: group}
		case inpage.FrameRow:
			b.addFrame(frames[0], e)
			frames = frames[1:]
		case page.Text, page.Container:
			if e.Kind == page.Text {
				b.list.Texts = append(b.list.Texts, e)
			}
			// Text behind a modal is kept only so that it is not reported as new when the modal closes.
			if b.all && !tree.rows[i].States.Has(page.Covered) {
				b.others = append(b.others, e)
			}
		}
	}
}

func (b *listBuilder) addFrame(tree *scanTree, frame page.Element) {
	if tree.failure != nil && !errors.Is(tree.failure, errGone) {
		b.list.Limit = frame.String() + " is left out: " + page.AsError(tree.failure).Cause(page.Audience{})
	}
	b.add(tree, &page.Group{Ref: frame.Ref, Role: frame.Role, Name: frame.Name, Parent: frame.Group}, &frame)
}

// thousands writes a number from 1,000 to 999,999.
func thousands(n int) string { return fmt.Sprintf("%d,%03d", n/1000, n%1000) }

// Detail returns what a row does not show of its element.
func (r *Reader) Detail(ctx context.Context, e page.Element) (page.Detail, error) {
	var answer *inpage.Detail
	w, err := r.worldOf(e.Ref)
	if err == nil {
		answer, err = w.ask(ctx, inpage.DetailOf(e.Ref.Node, e.Kind))
	}
	if err != nil || answer == nil {
		return page.Detail{}, orGone(err, e)
	}
	d := answer.Detail
	d.Element = w.decodeRow(answer.Row).Element
	d.Element.Index, d.Element.Group = e.Index, e.Group
	d.Element.Context, d.Element.Item, d.Element.Reach = e.Context, e.Item, e.Reach
	d.Tag, d.Href, d.Range = page.Clean(d.Tag), page.Clean(d.Href), page.Clean(d.Range)
	d.Text = page.Defuse(d.Text)
	for i, option := range d.Options {
		d.Options[i] = page.Defuse(option)
	}
	d.Box, err = w.toTab(ctx, d.Box)
	return d, err
}

// orGone returns err, unless that is nil or says that the document has gone: then it says that e has.
func orGone(err error, e page.Element) error {
	if err == nil || errors.Is(err, errGone) {
		return e.Gone()
	}
	return err
}
