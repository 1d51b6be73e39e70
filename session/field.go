package session

import (
	"context"
	"errors"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
)

// field is the form field that an element is or stands for.
type field struct {
	fieldTraits

	tab     *Tab
	world   *world
	element page.Element
	// burst is how many keys may be sent without a pause.
	burst int
}

// fieldTraits are what describeField in inpage/fields.js makes of a field.
type fieldTraits struct {
	Node       int32
	Takes      page.Takes
	Type, Role string
	// Opener says how what is no text field is made to take keys: by "click", by "focus", or not at all.
	Opener string

	Text, Native, Picked, Multiline, Multiple, Disabled, ReadOnly bool
	// Drawn is an editor that draws its own text, Code that or any other code editor, and Part a piece of rich text.
	Drawn, Code, Part bool
	// Box may be one of a split code's or date's, Listed has a datalist, and a Widget is worked by keys.
	Box, Listed, Widget bool
	// PopsUp says that it shows a list of options.
	PopsUp bool
}

// beginField starts a step on a field, once a person could reach it.
func (t *Keyboard) beginField(ctx context.Context, e page.Element) (*field, error) {
	if _, err := t.begin(ctx); err != nil {
		return nil, err
	}
	a := &aimer{tab: t.Tab, element: e, enabled: true, throughControls: true}
	var f *field
	err := t.Retry(ctx, func(ctx context.Context) error {
		_, err := a.point(ctx)
		if err == nil {
			f, err = t.inspect(ctx, a.element)
		}
		return err
	})
	return f, err
}

func (t *Keyboard) inspect(ctx context.Context, e page.Element) (*field, error) {
	var traits *fieldTraits
	w, err := t.worldOf(e.Ref)
	if err == nil {
		err = w.call(ctx, &traits, "inspectField", e.Ref.Node)
	}
	if err != nil || traits == nil {
		return nil, orGone(err, e)
	}
	if traits.Disabled {
		return nil, errDisabled(e)
	}
	return &field{fieldTraits: *traits, tab: t.Tab, world: w, element: e, burst: 1}, nil
}

func (f *field) call(ctx context.Context, out any, function string, args ...any) error {
	if err := f.world.call(ctx, out, function, append([]any{f.Node}, args...)...); err != nil {
		return orGone(err, f.element)
	}
	return nil
}

// holdKeys gives the field the focus without moving the pointer, and has the page let keys reach it alone (see
// inpage/keyguard.js). From then on the field is whichever has taken its place.
func (f *field) holdKeys(ctx context.Context, text string, clicked bool) error {
	if worlds := f.tab.knownWorlds(); len(worlds) > 1 {
		tell(ctx, worlds, inpage.RefuseKeys())
	}
	var answer struct {
		aimAnswer
		Field fieldTraits
	}
	switch err := f.call(ctx, &answer, "holdKeys", text, clicked); {
	case err != nil || answer.Problem == "gone":
		return orGone(err, f.element)
	case answer.Problem != "":
		return f.element.Errorf(page.NotEditable, "loses the focus%s, so nothing was typed", f.thief(&answer.aimAnswer)).
			Advise("try clicking it")
	}
	f.fieldTraits = answer.Field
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
		return page.Errorf(page.NotEditable, "%s, so nothing was typed", readOnly).Advise("try clicking it")
	}
	return err
}

// thief words what has the focus in the field's stead, if anything has.
func (f *field) thief(answer *aimAnswer) page.Phrase {
	if answer.Culprit == nil {
		return page.Phrase{}
	}
	return page.Phrasef(" to %s", answer.culprit(f.world))
}

// pick sets a date, time or colour input, whose keys depend on the locale.
func (f *field) pick(ctx context.Context, value string) error {
	if err := f.focus(ctx, "", false); err != nil {
		return err
	}
	var taken bool
	if err := f.call(ctx, &taken, "setPicked", value); err != nil || taken {
		return delivered(err)
	}
	return f.element.Errorf(page.InvalidArgument, "takes a value written like %s", map[string]string{
		"color": "#336699", "date": "2030-12-31", "datetime-local": "2030-12-31T17:30",
		"month": "2030-12", "time": "17:30", "week": "2030-W52",
	}[f.Type])
}

// Focused returns the element that has the focus, in whichever frame. Its Ref is zero if none has, or the page does not say.
func (t *Keyboard) Focused(ctx context.Context) page.Element {
	worlds := t.knownWorlds()
	found := make([][]page.Element, len(worlds))
	each(worlds, func(i int, w *world) {
		var node int32
		if w.call(ctx, &node, "focusedNode") == nil && node != 0 {
			found[i], _ = w.elements(ctx, []int32{node})
		}
	})
	if all := slices.Concat(found...); len(all) > 0 {
		return all[0]
	}
	return page.Element{}
}
