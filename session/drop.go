package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// giveUp ends a drag without a drop, as a person would: Escape, back to the start, and let go.
func (d *drag) giveUp() {
	m, rd := d.mouse, d.mouse.tab.top()
	if d.start == (page.Point{}) {
		return
	}
	if d.data = m.tab.s.locked(func() *proto.InputDragData { return m.intercepted }); d.data != nil {
		rd.post(d.dragEvent(proto.InputDispatchDragEventTypeDragCancel, m.Position()))
	} else {
		for _, event := range keyEvents("Escape") {
			rd.post(event)
		}
	}
	ctx := context.Background()
	if d.from.run(ctx, inpage.SwallowClick()) == nil { // a page that does not answer takes no click either
		rd.post(m.moveEvent(d.start, leftButton))
	}
	up := mouseEvent(mouseUp, d.start, leftButton, 1)
	if err := rd.call(ctx, up, nil); page.IsKind(err, page.DialogOpen) || page.IsKind(err, page.Unresponsive) {
		rd.post(up)
	}
}

// release lets go, and asks what the page made of it.
func (d *drag) release(ctx context.Context) (result dragResult, err error) {
	m := d.mouse
	m.tab.report(ctx, page.PhasePress, "dropping")
	event := d.dragEvent(proto.InputDispatchDragEventTypeDrop, m.Position())
	if d.data == nil {
		event = mouseEvent(mouseUp, m.Position(), leftButton, 1)
		if state, err := d.from.ask(ctx, inpage.CheckDrag()); err == nil && !state.Reacted {
			_ = d.from.run(ctx, inpage.SwallowClick()) // the page has not taken it for a drag, and must not take it for a click
		}
	}
	err = m.send(context.WithoutCancel(ctx), event)
	if d.data != nil && d.from.renderer != d.to.renderer {
		// After a drop into another process, the source gets no dragend and ignores input until it is told this.
		m.tab.top().post(d.dragEvent(proto.InputDispatchDragEventTypeDragCancel, d.start))
	}
	if err == nil {
		err = m.settle(ctx)
	}
	if err == nil && d.Destination != nil {
		result.sorted, err = d.to.ask(ctx, inpage.CheckSorting())
	}
	if err == nil {
		result.from, err = d.from.ask(ctx, inpage.CheckDrop(nodeIn(d.from, d.Destination)))
	}
	result.to = result.from
	if err == nil && d.to != d.from {
		result.to, err = d.to.ask(ctx, inpage.CheckDrop(nodeIn(d.to, d.Destination)))
	}
	result.interrupted = err != nil
	return result, unwrapPermanent(delivered(err))
}

// dragResult is what a drag has left in the documents of its two ends.
type dragResult struct {
	from, to inpage.DragOutcome
	// sorted is set if the item is a list's.
	sorted *inpage.Sorted
	// drags is how many it took, or 0 unless an earlier one left the item in another place.
	drags int
	// interrupted is set if the drop opened a dialog or took the document away.
	interrupted bool
}

func placeInList(s *inpage.Sorted) string {
	place := fmt.Sprintf("place %d of %d", s.Place, s.Of)
	switch {
	case s.Previous != "":
		return place + ", after " + quoted(s.Previous, longestQuotedText)
	case s.Next != "":
		return place + ", before " + quoted(s.Next, longestQuotedText)
	}
	return place
}

// judge words what came of a drag, or fails if that is not what the step asked for.
func (d *drag) judge(r dragResult) (string, error) {
	if r.interrupted {
		return "the page reacted to the drop", nil
	}
	where := "there"
	if d.Destination != nil {
		where = d.Place.String() + " " + d.Destination.String()
	}
	change := r.change()
	if (change == "" || change == r.appearance()) && d.pictureChanged != nil && d.pictureChanged() {
		change = strings.TrimSuffix("the picture changed, and "+change, ", and ")
	}
	if change != "" {
		d.mouse.tab.noteRedrawn()
	} else if r.from.Changed || r.to.Changed {
		change = "the page changed, but it stayed where it was"
	}
	source, sorted := r.from, r.sorted
	switch {
	case sorted != nil && sorted.Right && !sorted.Moved:
		return "it was already in " + placeInList(sorted), nil
	case sorted != nil && sorted.Right:
		return change, nil
	case sorted != nil && sorted.Declined && r.to.Appeared != nil:
		// dnd-kit only tells the page what was dropped on what. The page may then sort, or do something else.
		return change + ", but the list kept its order", nil
	case sorted != nil && (sorted.Moved || source.Inside || source.Gone):
		return "", d.source.Errorf(page.DropRejected, "did not end %s: %s", where, change)
	case source.Refused && !source.Reacted:
		return "", d.source.Errorf(page.DropRejected, "did not lift: the page refused to start the drag")
	case d.data == nil && source.Selected && !source.Reacted && !r.to.Reacted && change == "":
		return "", d.source.Errorf(page.DropRejected, "did not lift: the drag only selected text").
			Advise("try its handle, or a row marked draggable")
	case sorted != nil && sorted.Place > 0:
		err := d.source.Errorf(page.DropRejected, "did not go %s: it is still in %s", where, placeInList(sorted))
		if d.Place == On {
			err = err.Advise("to sort it, drag it before or after a row")
		}
		return "", err
	case sorted != nil, d.data != nil && !r.to.Dropped && r.change() == "" && (d.Destination != nil || change == ""):
		return "", page.Errorf(page.DropRejected, "the page does not take %s %s", d.source, where).
			Advise("%s shows other places to drop it", page.Step("list all"))
	case change != "":
		return change, nil
	case r.to.Dropped:
		return "the page took the drop, but nothing on it changed", nil
	}
	return "nothing on the page changed", nil
}

// change says what has moved, come or gone, if anything has.
func (r dragResult) change() string {
	switch sorted := r.sorted; {
	case sorted != nil && sorted.Right && r.drags > 0:
		return fmt.Sprintf("it moved to %s, in %d drags, as the first put it elsewhere", placeInList(sorted), r.drags)
	case sorted != nil && sorted.Moved && sorted.Place > 0:
		return "it moved to " + placeInList(sorted)
	case r.from.Inside:
		return "it moved into that"
	case r.from.By != nil:
		return fmt.Sprintf("it moved by %.0f, %.0f", r.from.By.X, r.from.By.Y)
	case r.from.Value != "":
		return "its value is now " + page.Clean(r.from.Value)
	case r.from.Gone:
		return "it is gone from where it was"
	}
	return r.appearance()
}

func (r dragResult) appearance() string {
	switch words := cmp.Or(r.to.Appeared, r.from.Appeared); {
	case words == nil:
		return ""
	case *words == "":
		return "something appeared"
	default:
		return quoted(*words, longestQuotedText) + " appeared"
	}
}
