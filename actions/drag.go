package actions

import (
	"context"
	"fmt"
	"time"

	"dowser/session"
	"dowser/session/page"
)

// waitBeforeLift is how long a drag's destination is looked for before the press. Then it is looked for with the item held.
const waitBeforeLift = 300 * time.Millisecond

// Drag moves Source by X and Y pixels if Place is [ModeBy], and else drops it before, on or after Destination.
type Drag struct {
	Source, Destination Target
	Place               Mode
	X, Y                float64
}

func (a *Drag) row() Verb {
	return Verb{
		Name: "drag", Summary: "drag by an offset in pixels, or to another element", CausesWork: true, Words: a.words, run: a.run,
		Forms: []Form{
			{target(&a.Source), keyword(&a.Place, ModeBy), number("X", &a.X), number("Y", &a.Y)},
			{target(&a.Source), keyword(&a.Place, ModeBefore, ModeOn, ModeAfter).optional(), target(&a.Destination)},
		},
	}
}

func (a *Drag) words(s Speaker) string {
	if a.Place == ModeBy {
		return fmt.Sprintf("Drag %s by %s pixels across and %s down", s.Target(&a.Source), FormatNumber(a.X), FormatNumber(a.Y))
	}
	return fmt.Sprintf("Drag %s and drop it %s %s", s.Target(&a.Source), a.preposition(), s.Target(&a.Destination))
}

// preposition is the word for the place of the drop.
func (a *Drag) preposition() Mode {
	if a.Place == ModeBefore || a.Place == ModeAfter {
		return a.Place
	}
	return "onto"
}

func (a *Drag) run(ctx context.Context, c *call) error {
	source, err := c.target(ctx, &a.Source)
	if err != nil {
		return err
	}
	if a.Place == ModeBy {
		message := fmt.Sprintf("Dragged %s by %s, %s", source, FormatNumber(a.X), FormatNumber(a.Y))
		return c.drag(ctx, message, source, session.Drop{By: page.Point{X: a.X, Y: a.Y}})
	}
	drop := map[Mode]session.Drop{ModeBefore: {Place: session.Before}, ModeAfter: {Place: session.After}}[a.Place]
	dragged := fmt.Sprintf("Dragged %s %s ", source, a.preposition())
	destination, err := c.target(withTimeout(ctx, min(c.timeout(ctx), waitBeforeLift)), &a.Destination)
	switch {
	case err == nil:
		drop.Destination = &destination
	case page.IsKind(err, page.NotFound) || page.IsKind(err, page.NotVisible):
		drop.Late = func(ctx context.Context) (page.Element, error) {
			late, err := c.target(ctx, &a.Destination)
			c.result.Message = dragged + late.String()
			return late, err
		}
	default:
		return err
	}
	return c.drag(ctx, dragged+destination.String(), source, drop)
}

func (c *call) drag(ctx context.Context, message string, source page.Element, drop session.Drop) error {
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Mouse.Drag(ctx, source, drop) })
}
