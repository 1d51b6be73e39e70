package session

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"dowser/session/inpage"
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
		return f.pressArrows(ctx, wanted)
	}
	approach, err := f.world.ask(ctx, inpage.ApproachValue(f.Node, wanted))
	switch {
	case err != nil:
		return delivered(err)
	case approach == nil:
		return orGone(nil, f.element)
	case approach.Nearest != "":
		return f.element.Errorf(page.InvalidArgument, "takes %s to %s in steps of %s", page.Clean(approach.Min), page.Clean(approach.Max), page.Clean(approach.Step)).
			Note("the nearest is %s", page.Clean(approach.Nearest))
	case approach.Key == "":
		return nil
	}
	if err := f.pressKey(ctx, approach.Key); err != nil {
		return err
	}
	return f.pressArrows(ctx, wanted)
}

// pressArrows presses arrow keys until a slider has a value. The first shows how far each one goes.
func (f *field) pressArrows(ctx context.Context, wanted float64) error {
	const mostPresses, roundingError = 2000, 1e-9
	var last float64
	for presses := 0; ; {
		now, err := f.world.ask(ctx, inpage.SliderValue(f.Node))
		if err != nil {
			return delivered(err)
		}
		if now == nil {
			return f.element.Errorf(page.NotEditable, "does not say what its value is").
				Advise("drag it with %s", page.Step("drag T by X Y"))
		}
		gap := math.Abs(wanted - *now)
		if gap < roundingError {
			return nil
		}
		count := 1
		if presses > 0 {
			stride := math.Abs(*now-last) / float64(presses)
			if count = int(math.Round(min(gap/stride, mostPresses))); gap >= math.Abs(wanted-last) || count == 0 {
				return f.element.Errorf(page.InvalidArgument, "does not go to %v", wanted).Note("it stopped at %v", *now)
			}
		}
		key := keyEvents(map[bool]string{true: "ArrowUp", false: "ArrowDown"}[wanted > *now])
		if err := f.sendKeys(ctx, slices.Repeat([]keystroke{key}, count), 0); err != nil {
			return err
		}
		last, presses = *now, count
	}
}
