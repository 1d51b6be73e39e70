package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// topWorld returns the world of the tab's top document, waiting a moment for one that is being replaced.
func (t *Tab) topWorld(ctx context.Context) (*world, error) {
	var w *world
	var obstacle error
	found := func() bool {
		w, obstacle = t.s.renderers.worlds[t.renderer.frame], t.renderer.obstacle()
		return w != nil || obstacle != nil
	}
	const replacementTimeout = 200 * time.Millisecond
	ok, err := t.s.waitFor(ctx, "a new document", replacementTimeout, found)
	if err == nil && !ok {
		rd := t.top()
		if w, err = rd.createWorld(ctx, rd.frame); w == nil && err == nil {
			err = errGone
		}
	}
	if err = errors.Join(err, obstacle); err != nil {
		return nil, page.AsError(err)
	}
	return w, nil
}

// createWorld makes the world of a document that ran no script when it began: a sandboxed one, or the
// empty one that a frame starts with.
func (rd *renderer) createWorld(ctx context.Context, frame proto.PageFrameID) (*world, error) {
	s := rd.tab.s
	var created proto.PageCreateIsolatedWorldResult
	err := rd.call(ctx, proto.PageCreateIsolatedWorld{FrameID: frame, WorldName: worldName}, &created)
	if err == nil {
		err = rd.call(ctx, proto.RuntimeEvaluate{Expression: s.renderers.isolatedScript + "0", ContextID: created.ExecutionContextID}, nil)
	}
	if chrome.IsRefusal(err) {
		err = nil // the frame has gone, or is in another process and on its way
	}
	rd.conn.CatchUp()
	return s.locked(func() *world { return s.renderers.worlds[frame] }), err
}

// child returns the world inside one of w's frame elements, or nil if it has none yet.
func (w *world) child(ctx context.Context, node int32) (*world, error) {
	s := w.renderer.tab.s
	child := s.locked(func() *world { return s.renderers.worlds[w.children[node]] })
	if child == nil {
		var described proto.DOMDescribeNodeResult
		err := w.withObject(ctx, node, func(object proto.RuntimeRemoteObjectID) error {
			return w.renderer.call(ctx, proto.DOMDescribeNode{ObjectID: object}, &described)
		})
		if err != nil || described.Node.FrameID == "" {
			return nil, err
		}
		frame := described.Node.FrameID
		host := w.renderer
		child = s.locked(func() *world {
			w.children[node] = frame
			host = cmp.Or(s.renderers.ofFrame(frame), host)
			return s.renderers.worlds[frame]
		})
		if child == nil {
			if child, err = host.createWorld(ctx, frame); child == nil {
				return nil, err
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if child.parent == nil {
		child.parent, child.owner = w, node
	}
	return child, nil
}

// worlds returns the worlds of the tab's documents that answer, in page order, each before those inside it.
func (t *Tab) worlds(ctx context.Context) ([]*world, error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	return top.withDescendants(ctx)
}

func (w *world) withDescendants(ctx context.Context) ([]*world, error) {
	if err := w.renderer.tab.Reader.ensureScanned(ctx, w); err != nil {
		return nil, err
	}
	if len(w.renderer.tab.knownWorlds()) == 1 {
		return []*world{w}, nil
	}
	nodes, err := w.ask(ctx, inpage.FrameElements())
	if err != nil {
		return nil, err
	}
	inner := make([][]*world, len(nodes))
	parallel.Each(nodes, func(i int, node int32) {
		if child, _ := w.child(ctx, node); child != nil { // a frame that does not answer is left out
			inner[i], _ = child.withDescendants(ctx)
		}
	})
	return append([]*world{w}, slices.Concat(inner...)...), nil
}

// knownWorlds returns the tab's worlds in no order, without asking the page.
func (t *Tab) knownWorlds() []*world {
	return t.s.renderers.worldsWhere(func(w *world) bool { return w.renderer.tab == t })
}

func (set *rendererSet) worldsWhere(wanted func(*world) bool) []*world {
	set.s.mu.Lock()
	defer set.s.mu.Unlock()
	var worlds []*world
	for _, w := range set.worlds {
		if wanted(w) {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// worldOf returns the world that a node is in. It is stale if that document has gone.
func (t *Tab) worldOf(ref page.Ref) (*world, error) {
	if err := t.s.locked(func() error { return t.renderer.obstacle() }); err != nil {
		return nil, err
	}
	for _, w := range t.knownWorlds() {
		if w.doc == ref.Doc {
			return w, nil
		}
	}
	return nil, errGone
}

// pointsToTab maps points in w's viewport to the tab's.
func (w *world) pointsToTab(ctx context.Context, points []page.Point) ([]page.Point, error) {
	for ; w.parent != nil; w = w.parent {
		mapped, err := w.parent.ask(ctx, inpage.MapFromFrame(w.owner, points))
		if err != nil {
			return nil, err
		}
		if len(mapped) != len(points) {
			return nil, errGone
		}
		points = mapped
	}
	return points, nil
}

// toTab returns the bounds, in the tab's viewport, of an area of w's.
func (w *world) toTab(ctx context.Context, r page.Rect) (page.Rect, error) {
	corners, err := w.pointsToTab(ctx, []page.Point{
		{X: r.X, Y: r.Y}, {X: r.X + r.W, Y: r.Y}, {X: r.X, Y: r.Y + r.H}, {X: r.X + r.W, Y: r.Y + r.H},
	})
	if err != nil {
		return page.Rect{}, err
	}
	low, high := corners[0], corners[0]
	for _, p := range corners {
		low = page.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = page.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return page.Rect{X: low.X, Y: low.Y, W: high.X - low.X, H: high.Y - low.Y}, nil
}
