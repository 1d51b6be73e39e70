package session

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dowser/session/page"
)

// field is the form field that an element is or stands for, as inpage/fields.js inspects it.
type field struct {
	Node       int32
	Takes      page.Takes
	Type, Role string

	Native, Picked, Multiline, Multiple, Disabled bool

	tab     *Tab
	world   *world
	element page.Element
}

// beginField starts a step on a field, once a person could reach it.
func (t *Tab) beginField(ctx context.Context, e page.Element) (*field, error) {
	if _, err := t.begin(ctx); err != nil {
		return nil, err
	}
	a := &aimer{tab: t, element: e, aiming: aiming{enabled: true, throughControls: true}}
	var f *field
	err := t.Retry(ctx, func(ctx context.Context) error {
		_, err := a.point(ctx)
		if err == nil {
			f, err = t.inspect(ctx, e)
		}
		return err
	})
	return f, err
}

func (t *Tab) inspect(ctx context.Context, e page.Element) (*field, error) {
	var f *field
	w, err := t.worldOf(e.Ref)
	if err == nil {
		err = w.call(ctx, &f, "inspectField", e.Ref.Node)
	}
	if err != nil || f == nil {
		return nil, orGone(err, e)
	}
	if f.Disabled {
		return nil, errDisabled(e)
	}
	f.tab, f.world, f.element = t, w, e
	return f, nil
}

func (f *field) call(ctx context.Context, out any, function string, args ...any) error {
	if err := f.world.call(ctx, out, function, append([]any{f.Node}, args...)...); err != nil {
		return orGone(err, f.element)
	}
	return nil
}

// focus gives the field the focus and selects its content, without moving the pointer. It reports whether the field is empty.
func (f *field) focus(ctx context.Context) (empty bool, err error) {
	var answer struct {
		Problem string
		Empty   bool
	}
	if err := f.call(ctx, &answer, "focusField"); err != nil {
		return false, err
	}
	switch answer.Problem {
	case "":
		f.tab.report(ctx, page.PhasePress, "")
		return answer.Empty, nil
	case "gone":
		return false, orGone(nil, f.element)
	}
	return false, page.Errorf(page.NotEditable, "%s %s, so nothing was typed; try clicking it", f.element, answer.Problem)
}

// Type gives an element whatever it takes: text in place of its content, an
// option, a slider's value, a date or a colour. It never submits. The remark
// says what the field holds if the page made something else of the text.
func (t *Tab) Type(ctx context.Context, e page.Element, text string) (remark string, err error) {
	f, err := t.beginField(ctx, e)
	switch {
	case err != nil:
		return "", err
	case f.Takes == page.TakesOption, f.Role == "combobox" && e.States.Has(page.ReadOnly):
		return "", f.choose(ctx, []string{text})
	case f.Takes == page.TakesRange:
		return "", f.slide(ctx, text)
	case f.Takes == page.TakesFile:
		return "", page.Errorf(page.NotEditable, "%s takes a file, not text; use `upload`", e)
	case f.Takes != page.TakesText:
		return "", page.Errorf(page.NotEditable, "%s takes no text; click it, or choose a field", e)
	case f.Picked:
		return "", f.pick(ctx, text)
	}
	return f.typeKeys(ctx, strings.ReplaceAll(text, "\r\n", "\n"))
}

func (f *field) typeKeys(ctx context.Context, text string) (remark string, err error) {
	if !f.Multiline && strings.ContainsAny(text, "\r\n") {
		return "", page.Errorf(page.InvalidArgument, "%s holds one line, and the text has a line break; to submit, use `press Enter` afterwards", f.element)
	}
	if _, err := strconv.ParseFloat(text, 64); f.Type == "number" && text != "" && err != nil {
		return "", page.Errorf(page.InvalidArgument, "%s takes only a number, such as 12 or 0.5", f.element)
	}
	empty, err := f.focus(ctx)
	if err != nil || (empty && text == "") {
		return "", err
	}
	var keys []keystroke
	if !f.Native {
		// An editor keeps a selection of its own, which only the key is sure to change.
		selectAll, _ := chordEvents("ControlOrMeta+a")
		keys = append(keys, selectAll)
	}
	if text == "" || (!f.Native && !empty) {
		erase, _ := chordEvents("Backspace")
		keys = append(keys, erase)
	}
	if err := f.sendKeys(ctx, append(keys, keystrokesOf(text, f.Native)...)); err != nil {
		return "", err
	}
	var typed struct {
		Same, Heard bool
		Value       *string
	}
	switch err := f.call(ctx, &typed, "checkTyping", text); {
	case err != nil || typed.Same:
		return "", delivered(err)
	case !typed.Heard:
		return "", page.Errorf(page.NotEditable, "%s ignored the keys; try clicking it, which may open a picker", f.element)
	case typed.Value == nil:
		return "the page changed what was typed", nil
	}
	return fmt.Sprintf("the field now holds %q", page.Shorten(page.Defuse(*typed.Value), 80)), nil
}

// sendKeys sends keys as fast as the page can take them. Input goes ahead of a
// page's other tasks, so a burst starves those: a mask that moves the caret in
// a timer scrambles the text, and React takes fifty such updates for a loop.
func (f *field) sendKeys(ctx context.Context, keys []keystroke) error {
	const longestBurst = 24
	for burst := 1; ; {
		burst = min(burst, len(keys))
		err := f.tab.send(ctx, slices.Concat(keys[:burst]...))
		if keys = keys[burst:]; len(keys) == 0 {
			return delivered(err)
		}
		var after struct{ Deferred, Focused bool }
		if err == nil {
			err = f.world.call(ctx, &after, "pauseInTyping", f.Native)
		}
		switch {
		case errors.Is(err, errGone) || (err == nil && !after.Focused):
			return page.Errorf(page.NotEditable, "%s lost the focus, or left the page, with %d keys to go; they were not sent", f.element, len(keys))
		case err != nil:
			return page.Errorf(page.AsError(err).Kind, "%s has %d keys to go, which were not sent: %s", f.element, len(keys), err)
		case after.Deferred:
			burst = 1
		default:
			burst = longestBurst
		}
	}
}

// pick sets a date, time or colour input, whose keys depend on the locale.
func (f *field) pick(ctx context.Context, value string) error {
	if _, err := f.focus(ctx); err != nil {
		return err
	}
	var taken bool
	if err := f.call(ctx, &taken, "setPicked", value); err != nil || taken {
		return delivered(err)
	}
	return page.Errorf(page.InvalidArgument, "%s takes a value written like %s", f.element, map[string]string{
		"color": "#336699", "date": "2030-12-31", "datetime-local": "2030-12-31T17:30",
		"month": "2030-12", "time": "17:30", "week": "2030-W52",
	}[f.Type])
}

// slide sets a slider with its arrow keys.
func (f *field) slide(ctx context.Context, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return page.Errorf(page.InvalidArgument, "%s takes only a number", f.element)
	}
	if _, err := f.focus(ctx); err != nil {
		return err
	}
	if !f.Native {
		return f.step(ctx, wanted)
	}
	var approach struct{ Key, Problem string }
	if err := f.call(ctx, &approach, "approachValue", wanted); err != nil {
		return delivered(err)
	}
	if approach.Problem != "" {
		return page.Errorf(page.InvalidArgument, "%s %s", f.element, page.Clean(approach.Problem))
	}
	if approach.Key == "" {
		return nil
	}
	if err := f.tab.pressKey(ctx, approach.Key); err != nil {
		return err
	}
	return f.step(ctx, wanted)
}

// step presses arrow keys until a slider has a value, learning the size of a step from the first.
func (f *field) step(ctx context.Context, wanted float64) error {
	const mostSteps = 2000
	var last float64
	for presses := 0; ; {
		var now *float64
		if err := f.call(ctx, &now, "sliderValue"); err != nil {
			return delivered(err)
		}
		if now == nil {
			return page.Errorf(page.NotEditable, "%s does not say what its value is; drag it with `drag T by X Y`", f.element)
		}
		gap := math.Abs(wanted - *now)
		if gap < 1e-9 {
			return nil
		}
		count := 1
		if presses > 0 {
			stride := math.Abs(*now-last) / float64(presses)
			if count = int(math.Round(min(gap/stride, mostSteps))); gap >= math.Abs(wanted-last) || count == 0 {
				return page.Errorf(page.InvalidArgument, "%s does not go to %v; it stopped at %v", f.element, wanted, *now)
			}
		}
		key, _ := chordEvents(map[bool]string{true: "ArrowUp", false: "ArrowDown"}[wanted > *now])
		if err := f.sendKeys(ctx, slices.Repeat([]keystroke{key}, count)); err != nil {
			return err
		}
		// A wait for all that the keys have caused would have the page save the values on the way.
		if err := f.world.call(ctx, nil, "pauseInTyping", true); err != nil {
			return delivered(err)
		}
		last, presses = *now, count
	}
}
