package actions

import (
	"context"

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
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Mouse.Click(ctx, e, how) })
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
	return c.act(ctx, message, func(ctx context.Context) error { return c.tab.Mouse.Hover(ctx, e) })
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
