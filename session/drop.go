package session

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// giveUp ends a drag without a drop, as a person would: Escape, back to the start, and let go.
func (d *drag) giveUp() {
	t, rd := d.tab, d.tab.top()
	if d.start == (page.Point{}) {
		return
	}
	if late := t.s.locked(func() *interceptedDrag { return d.action.drag }); late != nil {
		d.data = late.data
		rd.post(d.dragEvent(proto.InputDispatchDragEventTypeDragCancel))
	} else if escape, err := chordEvents("Escape"); err == nil {
		for _, event := range escape {
			rd.post(event)
		}
	}
	ctx := context.Background()
	if d.from.call(ctx, nil, "swallowClick") == nil { // a page that does not answer takes no click either
		rd.post(t.Mouse.travel(d.start, left))
	}
	up := mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, d.start, left, 1)
	if err := rd.call(ctx, up, nil); page.IsKind(err, page.DialogOpen) || page.IsKind(err, page.Unresponsive) {
		rd.post(up)
	}
}

// release lets go, and asks what the page made of it.
func (d *drag) release(ctx context.Context) (dragResult, error) {
	t := d.tab
	t.report(ctx, page.PhasePress, "dropping")
	events := []proto.Request{mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, t.Pointer(), left, 1)}
	if d.data != nil {
		events[0] = d.dragEvent(proto.InputDispatchDragEventTypeDrop)
	}
	var held dragState
	if d.data == nil && d.from.call(ctx, &held, "dragState") == nil && !held.Reacted {
		_ = d.from.call(ctx, nil, "swallowClick") // the page has not taken it for a drag, and must not take it for a click
	}
	err := t.Mouse.send(context.WithoutCancel(ctx), events)
	if d.data != nil && d.from.renderer != d.to.renderer {
		// After a drop into another process, the source gets no dragend and ignores input until it is told this.
		at := d.tab.Pointer()
		t.top().post(proto.InputDispatchDragEvent{Type: proto.InputDispatchDragEventTypeDragCancel, X: d.start.X, Y: d.start.Y, Data: d.data})
		t.Mouse.travel(at, released)
	}
	if err == nil {
		err = t.Mouse.catchBreath(ctx)
	}
	var result dragResult
	if err == nil && d.drop.Target != nil {
		err = d.to.call(ctx, &result.sorted, "sortOutcome")
	}
	if err == nil {
		err = d.outcomeIn(ctx, d.from, &result.source)
	}
	if result.target = result.source; err == nil && d.to != d.from {
		result.target = dragOutcome{}
		err = d.outcomeIn(ctx, d.to, &result.target)
	}
	result.interrupted = err != nil
	return result, delivered(err)
}

func (d *drag) outcomeIn(ctx context.Context, w *world, outcome *dragOutcome) error {
	var target int32
	if d.drop.Target != nil {
		target = w.own(*d.drop.Target)
	}
	return w.call(ctx, outcome, "dragOutcome", target)
}

// dragResult is what a drag has left in the documents of its two ends.
type dragResult struct {
	source, target dragOutcome
	// sorted is set if the item is a list's.
	sorted *sortOutcome
	// interrupted is set if the drop opened a dialog or took the document away.
	interrupted bool
}

// dragOutcome is what inpage/drag.js finds changed in one document.
type dragOutcome struct {
	dragState
	// Inside and Gone tell of the source: it is in the target now, or nowhere.
	Dropped, Inside, Gone, Changed, Selected bool
	// By is how far the source has moved.
	By *page.Point
	// Value is a slider's, if it has changed.
	Value string
	// Appeared holds the words, if it has any, of the new element that is nearest to the drop.
	Appeared *string
}

// sortOutcome is where inpage/sorted.js finds a list's item. Place counts from 1, and is 0 if it is not in that list.
type sortOutcome struct {
	Right, Moved bool
	// Declined is set if rows slid aside for a drop on one of them, and the page then kept its order.
	Declined       bool
	Place, Of      int
	Previous, Next string
	Again          *correction
	// drags counts them, if an earlier one left the item in another place.
	drags int
}

// correction is the drag that takes an item from where a list has put it to where it is wanted.
type correction struct {
	Source, Target int32
	After          bool
	Beyond         float64 `json:"beyond"`
}

func quotedWords(words string) string { return strconv.Quote(page.Clean(words)) }

func (s *sortOutcome) String() string {
	place := fmt.Sprintf("place %d of %d", s.Place, s.Of)
	switch {
	case s.Previous != "":
		return place + ", after " + quotedWords(s.Previous)
	case s.Next != "":
		return place + ", before " + quotedWords(s.Next)
	}
	return place
}

// judge words what came of a drag, or fails if that is not what the step asked for.
func (d *drag) judge(r dragResult) (string, error) {
	if r.interrupted {
		return "the page reacted to the drop", nil
	}
	where := "there"
	if d.drop.Target != nil {
		where = d.drop.Place.String() + " " + d.drop.Target.String()
	}
	change := r.change()
	if (change == "" || change == r.appearance()) && d.redrawn != nil && d.redrawn() {
		change = strings.TrimSuffix("the picture changed, and "+change, ", and ")
	}
	if change != "" {
		d.tab.noteRedrawn()
	} else if r.source.Changed || r.target.Changed {
		change = "the page changed, but it stayed where it was"
	}
	source, sorted := r.source, r.sorted
	switch {
	case sorted != nil && sorted.Right && !sorted.Moved:
		return "it was already in " + sorted.String(), nil
	case sorted != nil && sorted.Right:
		return change, nil
	case sorted != nil && sorted.Declined && r.target.Appeared != nil:
		// Such a library only tells the page what was dropped on what, and sorting is one of the things that it may do then.
		return change + ", but the list kept its order", nil
	case sorted != nil && (sorted.Moved || source.Inside || source.Gone):
		return "", d.source.Errorf(page.DropRejected, "did not end %s: %s", where, change)
	case source.Refused && !source.Reacted:
		return "", d.source.Errorf(page.DropRejected, "did not lift: the page refused to start the drag")
	case d.data == nil && source.Selected && !source.Reacted && !r.target.Reacted && change == "":
		return "", d.source.Errorf(page.DropRejected, "did not lift: the drag only selected text").
			Advise("try its handle, or a row marked draggable")
	case sorted != nil && sorted.Place > 0:
		return "", d.source.Errorf(page.DropRejected, "did not go %s: it is still in %s%s", where, sorted,
			map[Place]string{On: "; to sort it, drag it before or after a row"}[d.drop.Place])
	case sorted != nil, d.data != nil && !r.target.Dropped && r.change() == "" && (d.drop.Target != nil || change == ""):
		return "", page.Errorf(page.DropRejected, "the page does not take %s %s", d.source, where).
			Advise("%s shows other places to drop it", page.Step("list all"))
	case change != "":
		return change, nil
	case r.target.Dropped:
		return "the page took the drop, but nothing on it changed", nil
	}
	return "nothing on the page changed", nil
}

// change says what has moved, come or gone, if anything has.
func (r dragResult) change() string {
	switch sorted := r.sorted; {
	case sorted != nil && sorted.Right && sorted.drags > 0:
		return fmt.Sprintf("it moved to %s, in %d drags, as the first put it elsewhere", sorted, sorted.drags)
	case sorted != nil && sorted.Moved && sorted.Place > 0:
		return "it moved to " + sorted.String()
	case r.source.Inside:
		return "it moved into that"
	case r.source.By != nil:
		return fmt.Sprintf("it moved by %.0f, %.0f", r.source.By.X, r.source.By.Y)
	case r.source.Value != "":
		return "its value is now " + page.Clean(r.source.Value)
	case r.source.Gone:
		return "it is gone from where it was"
	}
	return r.appearance()
}

func (r dragResult) appearance() string {
	switch words := cmp.Or(r.target.Appeared, r.source.Appeared); {
	case words == nil:
		return ""
	case *words == "":
		return "something appeared"
	default:
		return quotedWords(*words) + " appeared"
	}
}
