package actions

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dowser/session"
	"dowser/session/page"
)

// waitBeforeLift is how long a drag's target is looked for before the press. Then it is looked for with the item held.
const waitBeforeLift = 300 * time.Millisecond

func runDrag(ctx context.Context, c *call) error {
	source, err := c.target(ctx, 0)
	if err != nil {
		return err
	}
	if c.step.Mode == ModeBy {
		by := page.Point{X: c.step.Numbers[0], Y: c.step.Numbers[1]}
		return c.drag(ctx, fmt.Sprintf("Dragged %s by %s, %s", source, writeNumber(by.X), writeNumber(by.Y)), source, session.Drop{By: by})
	}
	drop, where := session.Drop{}, c.step.Mode
	switch c.step.Mode {
	case ModeBefore:
		drop.Place = session.Before
	case ModeAfter:
		drop.Place = session.After
	default:
		where = "onto"
	}
	target, err := c.target(withTimeout(ctx, min(c.timeout(ctx), waitBeforeLift)), 1)
	switch {
	case err == nil:
		drop.Target = &target
	case page.IsKind(err, page.NotFound) || page.IsKind(err, page.NotVisible):
		drop.Late = func(ctx context.Context) (page.Element, error) {
			target, err = c.target(ctx, 1)
			return target, err
		}
	default:
		return err
	}
	dragged := fmt.Sprintf("Dragged %s %s ", source, where)
	if drop.Late == nil {
		return c.drag(ctx, dragged+target.String(), source, drop)
	}
	failure := c.drag(ctx, dragged, source, drop)
	if rest, said := strings.CutPrefix(c.result.Message, dragged); said {
		c.result.Message = dragged + target.String() + rest
	}
	return failure
}

func (c *call) drag(ctx context.Context, message string, source page.Element, drop session.Drop) error {
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Mouse.Drag(ctx, source, drop) })
}
