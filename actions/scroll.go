package actions

import (
	"context"
	"math"

	"dowser/session"
	"dowser/session/page"
)

// screenful is the share of the viewport that a scroll moves by; the rest stays to be read on from.
const screenful = 0.8

func runScroll(ctx context.Context, c *call) error {
	if c.step.Mode == "" {
		e, err := c.target(ctx, 0)
		if err != nil {
			return err
		}
		return c.act(ctx, "Scrolled to "+e.String(), func(ctx context.Context) error { return c.tab.Mouse.ScrollTo(ctx, e) })
	}
	_, height := c.x.session.Viewport()
	pixels := screenful * float64(height)
	if len(c.step.Numbers) > 0 {
		pixels = c.step.Numbers[0]
	}
	if pixels < 0 {
		return page.Errorf(page.InvalidArgument, "PIXELS must not be negative").Advise("up and down give the direction")
	}
	if c.step.Mode == ModeUp {
		pixels = -pixels
	}
	var scrolled session.Scrolled
	err := c.act(ctx, "", func(ctx context.Context) (err error) {
		scrolled, err = c.tab.Mouse.Scroll(ctx, pixels)
		return err
	})
	switch moved := math.Abs(scrolled.Pixels); {
	case scrolled.ByWheel:
		c.say("Turned the wheel %s %.0f px, and the page followed it", c.step.Mode, math.Abs(pixels))
	case moved < math.Abs(pixels)-1:
		c.say("Scrolled %s %.0f px; the page goes no further", c.step.Mode, moved)
	default:
		c.say("Scrolled %s %.0f px", c.step.Mode, moved)
	}
	return err
}
