package actions

import (
	"context"
	"fmt"
	"math"

	"dowser/session"
	"dowser/session/page"
)

// clicking makes the run function of a kind of click.
func clicking(past string, how session.Click) runFunc {
	return func(ctx context.Context, c *call) error {
		how := how
		how.Force = c.step.Mode == ModeForce
		return c.afresh(ctx, 0, func(ctx context.Context) error {
			e, err := c.target(ctx, 0)
			if err != nil {
				return err
			}
			return c.click(ctx, past+" "+e.String(), e, how)
		})
	}
}

func (c *call) click(ctx context.Context, message string, e page.Element, how session.Click) error {
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Click(ctx, e, how) })
}

func runHover(ctx context.Context, c *call) error {
	return c.afresh(ctx, 0, func(ctx context.Context) error {
		e, err := c.target(ctx, 0)
		if err != nil {
			return err
		}
		return c.hover(ctx, "Hovered "+e.String(), e)
	})
}

func (c *call) hover(ctx context.Context, message string, e page.Element) error {
	return c.act(ctx, message, func(ctx context.Context) error { return c.tab.Hover(ctx, e) })
}

func runHoverClick(ctx context.Context, c *call) error {
	if err := runHover(ctx, c); err != nil {
		return err
	}
	hovered := c.result.Message
	return c.afresh(ctx, 1, func(ctx context.Context) error {
		item, err := c.resolve(ctx, 1, session.Want{Around: c.result.Targets[0].Ref})
		if err != nil {
			return after(hovered, err)
		}
		return c.click(ctx, hovered+" and clicked "+item.String(), item, session.Click{})
	})
}

func runDrag(ctx context.Context, c *call) error {
	source, err := c.target(ctx, 0)
	if err != nil {
		return err
	}
	if c.step.Mode == ModeBy {
		by := page.Point{X: c.step.Numbers[0], Y: c.step.Numbers[1]}
		return c.drag(ctx, fmt.Sprintf("Dragged %s by %s, %s", source, writeNumber(by.X), writeNumber(by.Y)), source, session.Drop{By: by})
	}
	target, err := c.target(ctx, 1)
	if err != nil {
		return err
	}
	drop, where := session.Drop{Target: &target}, c.step.Mode
	switch c.step.Mode {
	case ModeBefore:
		drop.Place = session.Before
	case ModeAfter:
		drop.Place = session.After
	default:
		where = "onto"
	}
	return c.drag(ctx, fmt.Sprintf("Dragged %s %s %s", source, where, target), source, drop)
}

func (c *call) drag(ctx context.Context, message string, source page.Element, drop session.Drop) error {
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Drag(ctx, source, drop) })
}

// screenful is the share of the viewport that a scroll moves by; the rest stays to be read on from.
const screenful = 0.8

func runScroll(ctx context.Context, c *call) error {
	if c.step.Mode == "" {
		e, err := c.target(ctx, 0)
		if err != nil {
			return err
		}
		return c.act(ctx, "Scrolled to "+e.String(), func(ctx context.Context) error { return c.tab.ScrollTo(ctx, e) })
	}
	pixels := screenful * float64(c.x.session.Options().Height)
	if len(c.step.Numbers) > 0 {
		pixels = c.step.Numbers[0]
	}
	if pixels < 0 {
		return page.Errorf(page.InvalidArgument, "PIXELS must not be negative; up and down give the direction")
	}
	if c.step.Mode == ModeUp {
		pixels = -pixels
	}
	var moved float64
	err := c.act(ctx, "", func(ctx context.Context) (err error) {
		moved, err = c.tab.Scroll(ctx, pixels)
		return err
	})
	if c.say("Scrolled %s %.0f px", c.step.Mode, math.Abs(moved)); math.Abs(moved) < math.Abs(pixels)-1 {
		c.result.Message += "; the page goes no further"
	}
	return err
}
