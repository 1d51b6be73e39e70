package session

import (
	"context"
	"errors"
	"slices"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// field is the form field that an element is or stands for. It belongs to one action's goroutine.
type field struct {
	inpage.FieldTraits
	device

	world   *world
	element page.Element
	// burst is how many keys may be sent without a pause.
	burst int
}

// beginField starts an action on a field, once a person could reach it.
func (k *Keyboard) beginField(ctx context.Context, e page.Element) (*field, error) {
	if _, err := k.tab.begin(ctx); err != nil {
		return nil, err
	}
	a := k.tab.Mouse.aimAt(e)
	a.needsEnabled = true
	var f *field
	err := k.tab.Retry(ctx, func(ctx context.Context) error {
		_, err := a.point(ctx)
		if err == nil {
			f, err = k.inspect(ctx, a.element)
		}
		return err
	})
	return f, err
}

func (k *Keyboard) inspect(ctx context.Context, e page.Element) (*field, error) {
	var traits *inpage.FieldTraits
	w, err := k.tab.worldOf(e.Ref)
	if err == nil {
		traits, err = w.ask(ctx, inpage.InspectField(e.Ref.Node))
	}
	if err != nil || traits == nil {
		return nil, orGone(err, e)
	}
	if traits.Disabled {
		return nil, errDisabled(e)
	}
	return &field{FieldTraits: *traits, device: k.device, world: w, element: e, burst: 1}, nil
}

// FieldOf returns the field that a label or a wrapper stands for in [Keyboard.Type], or else e.
func (k *Keyboard) FieldOf(ctx context.Context, e page.Element) page.Element {
	// Whatever keeps the field from being found also stops the typing, which says so.
	if f, err := k.inspect(ctx, e); err == nil {
		if rows, _ := f.world.elements(ctx, []int32{f.Node}); len(rows) == 1 && rows[0].Ref.Node != 0 {
			return rows[0]
		}
	}
	return e
}

// holdKeys gives the field the focus without moving the pointer, and has the page let keys reach it alone (see
// inpage/src/input/keyguard.js). From then on the field is whichever has taken its place.
func (f *field) holdKeys(ctx context.Context, text string, clicked bool) error {
	if worlds := f.tab.knownWorlds(); len(worlds) > 1 {
		tell(ctx, worlds, inpage.RefuseKeys())
	}
	focus, err := f.world.ask(ctx, inpage.HoldKeys(f.Node, text, clicked))
	if focus == nil {
		return orGone(err, f.element)
	}
	if focus.Lost {
		return f.element.Errorf(page.NotEditable, "loses the focus%s, so nothing was typed", f.lostTo(*focus)).Advise("try clicking it")
	}
	f.FieldTraits = focus.Field
	f.tab.report(ctx, page.PhasePress, "")
	return nil
}

// focus is holdKeys, and waits for a field that is read-only, as some are until they are focused or the page is ready.
func (f *field) focus(ctx context.Context, text string, clicked bool) error {
	readOnly := f.element.Errorf(page.IsDisabled, "is read-only")
	err := f.tab.Retry(ctx, func(ctx context.Context) error {
		if err := f.holdKeys(ctx, text, clicked); err != nil || !f.ReadOnly {
			return err
		}
		return readOnly
	})
	if errors.Is(err, readOnly) {
		return f.element.Errorf(page.NotEditable, "is read-only, so nothing was typed").Advise("try clicking it")
	}
	return err
}

// lostTo words what has the focus instead of the field, if anything has.
func (f *field) lostTo(focus inpage.Focus) page.Phrase {
	if focus.Culprit == nil {
		return page.Phrase{}
	}
	return page.Phrasef(" to %s", nameCulprit(f.world, focus.Culprit, ""))
}

// pick sets a date, time or colour input, whose keys depend on the locale.
func (f *field) pick(ctx context.Context, value string) error {
	if err := f.focus(ctx, "", false); err != nil {
		return err
	}
	if taken, err := f.world.ask(ctx, inpage.SetPicked(f.Node, value)); err != nil || taken {
		return delivered(err)
	}
	return f.element.Errorf(page.InvalidArgument, "takes a value written like %s", map[string]string{
		"color": "#336699", "date": "2030-12-31", "datetime-local": "2030-12-31T17:30",
		"month": "2030-12", "time": "17:30", "week": "2030-W52",
	}[f.Type])
}

// Focused returns the element that has the focus, in whichever frame. Its Ref is zero if none has, or the page does not say.
func (k *Keyboard) Focused(ctx context.Context) page.Element {
	worlds := k.tab.knownWorlds()
	found := make([][]page.Element, len(worlds))
	parallel.Each(worlds, func(i int, w *world) {
		if node, _ := w.ask(ctx, inpage.FocusedNode()); node != 0 {
			found[i], _ = w.elements(ctx, []int32{node})
		}
	})
	if all := slices.Concat(found...); len(all) > 0 {
		return all[0]
	}
	return page.Element{}
}
