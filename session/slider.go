package session

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"dowser/session/page"
)

// slide sets a slider with its arrow keys.
func (f *field) slide(ctx context.Context, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return f.element.Errorf(page.InvalidArgument, "takes only a number")
	}
	if err := f.focus(ctx, "", false); err != nil {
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
		return f.element.Errorf(page.InvalidArgument, "%s", page.Clean(approach.Problem))
	}
	if approach.Key == "" {
		return nil
	}
	if err := f.tab.Keyboard.pressKey(ctx, approach.Key); err != nil {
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
			return f.element.Errorf(page.NotEditable, "does not say what its value is").
				Advise("drag it with %s", page.Step("drag T by X Y"))
		}
		gap := math.Abs(wanted - *now)
		if gap < 1e-9 {
			return nil
		}
		count := 1
		if presses > 0 {
			stride := math.Abs(*now-last) / float64(presses)
			if count = int(math.Round(min(gap/stride, mostSteps))); gap >= math.Abs(wanted-last) || count == 0 {
				return f.element.Errorf(page.InvalidArgument, "does not go to %v; it stopped at %v", wanted, *now)
			}
		}
		key, _ := chordEvents(map[bool]string{true: "ArrowUp", false: "ArrowDown"}[wanted > *now])
		if err := f.sendKeys(ctx, slices.Repeat([]keystroke{key}, count), 0); err != nil {
			return err
		}
		last, presses = *now, count
	}
}
