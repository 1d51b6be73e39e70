package actions

import (
	"context"
	"fmt"

	"dowser/session"
	"dowser/session/page"
)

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
