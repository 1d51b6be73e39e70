package actions

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"dowser/session"
	"dowser/session/page"
)

// screenful is the share of the viewport that a scroll moves by; the rest stays to be read on from.
const screenful = 0.8

// Scroll moves the page in a Direction, or with none brings Target into view.
type Scroll struct {
	Direction Mode
	// Pixels is nil for most of a screen.
	Pixels *float64
	Target Target
}

func (a *Scroll) row() Verb {
	return Verb{
		Name: "scroll", Summary: "scroll by most of a screen or by pixels, or bring an element into view", CausesWork: true, KeepsGesture: true,
		Forms: []Form{{keyword(&a.Direction, ModeDown, ModeUp), number("PIXELS", &a.Pixels).optional()}, {target(&a.Target)}},
		Words: a.words, run: a.run,
	}
}

func (a *Scroll) words(s Speaker) string {
	switch {
	case a.Direction == "":
		return "Scroll to " + s.Target(&a.Target)
	case a.Pixels == nil:
		return "Scroll " + string(a.Direction)
	}
	return fmt.Sprintf("Scroll %s by %s pixels", a.Direction, FormatNumber(*a.Pixels))
}

func (a *Scroll) run(ctx context.Context, c *call) error {
	if a.Direction == "" {
		e, err := c.target(ctx, &a.Target)
		if err != nil {
			return err
		}
		return c.act(ctx, "Scrolled to "+e.String(), func(ctx context.Context) error { return c.tab.Mouse.ScrollTo(ctx, e) })
	}
	_, height := c.x.session.Viewport()
	pixels := *cmp.Or(a.Pixels, new(screenful*float64(height)))
	if pixels < 0 {
		return page.Errorf(page.InvalidArgument, "PIXELS must not be negative").Advise("up and down give the direction")
	}
	if a.Direction == ModeUp {
		pixels = -pixels
	}
	var scrolled session.Scrolled
	err := c.act(ctx, "", func(ctx context.Context) (err error) {
		scrolled, err = c.tab.Mouse.Scroll(ctx, pixels)
		return err
	})
	switch moved := math.Abs(scrolled.Pixels); {
	case scrolled.ByWheel:
		c.say("Turned the wheel %s %.0f px, and the page followed it", a.Direction, math.Abs(pixels))
	case moved < math.Abs(pixels)-1:
		c.say("Scrolled %s %.0f px; the page goes no further", a.Direction, moved)
	default:
		c.say("Scrolled %s %.0f px", a.Direction, moved)
	}
	return err
}
