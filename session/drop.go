package session

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// giveUp ends a drag without a drop, as a person would: Escape, back to the start, and let go.
func (d *drag) giveUp() {
	t, tg := d.tab, d.tab.top()
	if d.start == (page.Point{}) {
		return
	}
	if late := locked(t.s, func() *interceptedDrag { return d.step.drag }); late != nil {
		d.data = late.data
		tg.post(d.dragEvent(proto.InputDispatchDragEventTypeDragCancel))
	} else if escape, err := chordEvents("Escape"); err == nil {
		for _, event := range escape {
			tg.post(event)
		}
	}
	ctx := context.Background()
	if d.from.call(ctx, nil, "swallowClick") == nil { // a page that does not answer takes no click either
		tg.post(t.travel(d.start, left))
	}
	up := mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, d.start, left, 1)
	if err := tg.call(ctx, up, nil); page.IsKind(err, page.DialogOpen) || page.IsKind(err, page.Unresponsive) {
		tg.post(up)
	}
}

// release lets go, and judges what the page made of it.
func (d *drag) release(ctx context.Context) (string, error) {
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
	err := t.send(context.WithoutCancel(ctx), events)
	if d.data != nil && d.from.target != d.to.target {
		// After a drop into another process, the source gets no dragend and ignores input until it is told this.
		at := d.tab.Pointer()
		t.top().post(proto.InputDispatchDragEvent{Type: proto.InputDispatchDragEventTypeDragCancel, X: d.start.X, Y: d.start.Y, Data: d.data})
		t.travel(at, released)
	}
	if err == nil {
		err = t.catchBreath(ctx)
	}
	var source, target dragState
	if err == nil {
		err = d.from.call(ctx, &source, "dragState")
	}
	if target = source; err == nil && d.to != d.from {
		err = d.to.call(ctx, &target, "dragState")
	}
	if err != nil {
		return "the page reacted to the drop", delivered(err)
	}
	return d.judge(source, target)
}

func (d *drag) judge(source, target dragState) (string, error) {
	where := "there"
	if d.drop.Target != nil {
		where = "on " + d.drop.Target.String()
	}
	switch {
	case target.Dropped:
		return "the page took the drop", nil
	case source.Moved:
		return "the page moved it", nil
	case d.data != nil && d.drop.Target == nil && source.Reacted:
		return "the page changed, but had no drop; whether that is what it wanted cannot be known", nil
	case d.data != nil:
		return "", page.Errorf(page.DropRejected, "the page does not take %s %s; `list all` shows other places to drop it", d.source, where)
	case source.Refused && !source.Reacted:
		return "", page.Errorf(page.DropRejected, "%s did not lift: the page refused to start the drag", d.source)
	case source.Reacted || target.Reacted:
		return "the page reacted; whether it took the drop cannot be known", nil
	case source.Selected:
		return "", page.Errorf(page.DropRejected, "%s did not lift: the drag only selected text; try its handle, or a row marked draggable", d.source)
	}
	return "the page showed no reaction; whether it took the drop cannot be known", nil
}
