package session

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Reader lists, reads and pictures a tab.
type Reader struct{ *Tab }

func newReader(t *Tab) *Reader { return &Reader{t} }

// documentScan is one document's rows at one moment. They are never changed.
type documentScan struct {
	number  int
	rows    []row
	title   string
	drawing bool
	limits  []string
	took    time.Duration
}

// scanning says what a scan is to find out.
type scanning struct {
	containers bool
	// unseen spares the hit tests in a frame that is off screen.
	unseen bool
}

// scan lists w's document. The page sends only what differs from the scan that w holds.
func (w *world) scan(ctx context.Context, how scanning) (documentScan, error) {
	w.scanning.Lock()
	defer w.scanning.Unlock()
	s := w.renderer.tab.s
	for {
		var answer struct {
			Scan        int
			Title, Rows string
			Limits      []string
			// Sheets are those that the page may not read.
			Sheets             []string
			Unchecked, Drawing bool
		}
		began := time.Now()
		limit := s.opts.answerTimeout() + 3*w.lastScan.took
		if w.lastScan.number == 0 {
			limit *= 2
		}
		if err := w.callWithin(ctx, limit, &answer, "scan", w.lastScan.number, how.containers, s.watched.Load(), !how.unseen); err != nil {
			return documentScan{}, err
		}
		w.lastScan = documentScan{
			number:  answer.Scan,
			rows:    w.applyChanges(w.lastScan.rows, answer.Rows),
			title:   page.Clean(answer.Title),
			drawing: answer.Drawing,
			limits:  answer.Limits,
			took:    time.Since(began),
		}
		w.scanned.Store(true)
		again := w.lendSheets(ctx, answer.Sheets)
		if answer.Unchecked {
			found, err := w.findClosedRoots(ctx)
			if err != nil {
				return w.lastScan, err
			}
			again = again || found
		}
		if !again {
			return w.lastScan, nil
		}
	}
}

// lendSheets gives the in-page script the text of style sheets from another
// origin or from files, for their hover rules. It reports whether there was any.
func (w *world) lendSheets(ctx context.Context, urls []string) bool {
	var lent atomic.Bool
	each(urls, func(_ int, url string) {
		// The browser may ask the server again, and a sheet is not worth a long wait.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		var sheet proto.PageGetResourceContentResult
		if w.renderer.call(ctx, proto.PageGetResourceContent{FrameID: w.frame, URL: url}, &sheet) == nil && !sheet.Base64Encoded {
			w.post("lendSheet", url, sheet.Content)
			lent.Store(true)
		}
	})
	return lent.Load()
}

// scanTree is a document's scan with those of the frames that show in it.
type scanTree struct {
	documentScan
	frames map[int32]*scanTree
	// failure says why a frame has no rows.
	failure error
}

func (w *world) scanWithFrames(ctx context.Context, how scanning) *scanTree {
	tree := &scanTree{}
	if tree.documentScan, tree.failure = w.scan(ctx, how); tree.failure != nil {
		return tree
	}
	var frames []*row
	for i := range tree.rows {
		if tree.rows[i].Kind == kindFrame {
			frames = append(frames, &tree.rows[i])
		}
	}
	trees := make([]*scanTree, len(frames))
	each(frames, func(i int, frame *row) {
		if child, err := w.child(ctx, frame.Ref.Node); child != nil {
			trees[i] = child.scanWithFrames(ctx, scanning{how.containers, how.unseen || frame.States.Has(page.Offscreen)})
		} else {
			trees[i] = &scanTree{failure: err}
		}
	})
	tree.frames = make(map[int32]*scanTree, len(frames))
	for i, frame := range frames {
		tree.frames[frame.Ref.Node] = trees[i]
	}
	return tree
}

// List returns the tab's list: its controls or, with all, everything. It never
// fails and never hangs: a page that cannot be read is Blocked. It neither
// scrolls nor moves the pointer.
func (t *Reader) List(ctx context.Context, all bool) *page.Snapshot {
	list := &page.Snapshot{Tab: t.number, Elements: []page.Element{}}
	defer t.s.noteListed(list, all, time.Now())
	var tree *scanTree
	// A page that redirects at once can be replaced more than once under the scan.
	for range 5 {
		list.Seq = t.s.listings.Add(1)
		top, err := t.topWorld(ctx)
		if tree = (&scanTree{failure: err}); err == nil {
			tree = top.scanWithFrames(ctx, scanning{containers: all})
		}
		if !errors.Is(tree.failure, errGone) {
			break
		}
		t.s.connection().catchUp()
	}

	t.s.mu.Lock()
	if tree.failure == nil {
		t.title = tree.title
		// A dialog that opened while frames were being scanned has left those out.
		tree.failure = t.dialogObstacle()
	}
	list.URL, list.Title, list.Dialog = page.Clean(t.url), t.title, t.shownDialog()
	if t.load.status >= 400 {
		list.Status = t.load.status
	}
	t.s.mu.Unlock()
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
	var counts [kindFrame + 1]int
	for i := range tree.rows {
		counts[tree.rows[i].Kind]++
	}
	b.list.Elements = slices.Grow(b.list.Elements, counts[page.Control])
	b.list.Texts = slices.Grow(b.list.Texts, counts[page.Text])
}

// add takes in a document's rows, which are out of sight if the frame that holds them is.
func (b *listBuilder) add(tree *scanTree, outer *page.Group, frame *page.Element) {
	b.noteLimits(tree.limits)
	b.list.Drawing = b.list.Drawing || tree.drawing
	groups := map[int32]*page.Group{0: outer}
	node, group := int32(0), outer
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
		case kindGroup:
			groups[e.Ref.Node] = &page.Group{Ref: e.Ref, Role: e.Role, Name: e.Name, Parent: group}
		case kindFrame:
			b.addFrame(tree.frames[e.Ref.Node], e)
		case page.Text, page.Container:
			if e.Kind == page.Text {
				b.list.Texts = append(b.list.Texts, e)
			}
			// Text behind a modal is kept only so that it is no news when the modal closes.
			if b.all && !tree.rows[i].States.Has(page.Covered) {
				b.others = append(b.others, e)
			}
		}
	}
}

func (b *listBuilder) addFrame(tree *scanTree, frame page.Element) {
	if tree.failure != nil && !errors.Is(tree.failure, errGone) {
		b.list.Limit = frame.String() + " is left out: " + tree.failure.Error()
	}
	b.add(tree, &page.Group{Ref: frame.Ref, Role: frame.Role, Name: frame.Name, Parent: frame.Group}, &frame)
}

// noteLimits words the limits of inpage/walk.js.
func (b *listBuilder) noteLimits(limits []string) {
	for _, limit := range limits {
		b.list.Limit = map[string]string{
			"depth": "what is nested more than 1,100 levels deep is left out",
			"rows":  "the list stops at 250,000 rows a document",
		}[limit]
	}
}

// Detail returns what a row does not show of its element.
func (t *Reader) Detail(ctx context.Context, e page.Element) (page.Detail, error) {
	var answer *struct {
		page.Detail
		Row string
	}
	w, err := t.worldOf(e.Ref)
	if err == nil {
		err = w.call(ctx, &answer, "detailOf", e.Ref.Node, e.Kind)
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
		return e.Errorf(page.Stale, "has left the page").Advise("choose again from the new list")
	}
	return err
}
