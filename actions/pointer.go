package actions

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
)

// Click presses the left button on an element, or with Force on whatever covers it.
type Click struct {
	Target Target
	Force  bool
}

func (a *Click) row() Verb {
	return Verb{
		Name: "click", Summary: "click; with --force, press there whatever covers it, and say what was hit", CausesWork: true,
		Forms: takes(flag("--force", &a.Force), target(&a.Target)),
		Words: a.words, run: clicking("Clicked", &a.Target, session.Click{Force: a.Force}),
	}
}

func (a *Click) words(s Speaker) string {
	switch e, name := s.Element(&a.Target), s.Target(&a.Target); {
	case e.Role == "checkbox" && e.States.Has(page.Checked):
		return "Untick " + name
	case e.Role == "checkbox":
		return "Tick " + name
	case a.Force:
		return "Click where " + name + " is, whatever covers it"
	default:
		return "Click " + name
	}
}

// DoubleClick presses twice.
type DoubleClick struct{ Target Target }

func (a *DoubleClick) row() Verb {
	return Verb{
		Name: "double-click", Summary: "click twice", CausesWork: true, Forms: takes(target(&a.Target)),
		Words: saysOf("Double-click", &a.Target), run: clicking("Double-clicked", &a.Target, session.Click{Double: true}),
	}
}

// RightClick presses the right button.
type RightClick struct{ Target Target }

func (a *RightClick) row() Verb {
	return Verb{
		Name: "right-click", Summary: "click with the right button", CausesWork: true, OpensMenu: true, Forms: takes(target(&a.Target)),
		Words: saysOf("Right-click", &a.Target), run: clicking("Right-clicked", &a.Target, session.Click{Right: true}),
	}
}

// clicking makes the run function of a kind of click.
func clicking(past string, t *Target, how session.Click) runFunc {
	return func(ctx context.Context, c *call) error {
		return c.retryStale(ctx, t, func(ctx context.Context) error {
			e, err := c.target(ctx, t)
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

// pick finds a target, and returns it with the name that the message calls it by. around is the row to prefer, or zero.
type pick func(ctx context.Context, t *Target, around page.Ref) (e page.Element, name string, err error)

// pickOnly is the pick of a plain step, whose selector must have one match.
func (c *call) pickOnly(ctx context.Context, t *Target, around page.Ref) (page.Element, string, error) {
	e, err := c.resolve(ctx, t, query.Want{Around: around})
	return e, e.String(), err
}

// Hover moves the pointer onto an element.
type Hover struct{ Target Target }

func (a *Hover) row() Verb {
	return Verb{
		Name: "hover", Summary: "move the pointer onto an element and leave it there", KeepsGesture: true, OpensMenu: true,
		Forms: takes(target(&a.Target)), Words: saysOf("Hover over", &a.Target),
		run: func(ctx context.Context, c *call) error { return c.hover(ctx, &a.Target, c.pickOnly) },
	}
}

func (c *call) hover(ctx context.Context, t *Target, pick pick) error {
	return c.retryStale(ctx, t, func(ctx context.Context) error {
		e, name, err := pick(ctx, t, page.Ref{})
		if err != nil {
			return err
		}
		return c.act(ctx, "Hovered "+name, func(ctx context.Context) error { return c.tab.Mouse.Hover(ctx, e) })
	})
}

// HoverClick hovers one element and then clicks another, which the first may have brought up.
type HoverClick struct{ Hover, Click Target }

func (a *HoverClick) row() Verb {
	return Verb{
		Name: "hover-click", Summary: "hover the first, let the page settle, click the second", CausesWork: true,
		Forms: takes(target(&a.Hover), target(&a.Click)),
		Words: func(s Speaker) string {
			return "Hover over " + s.Target(&a.Hover) + ", then click " + s.Target(&a.Click)
		},
		run: func(ctx context.Context, c *call) error { return a.run(ctx, c, c.pickOnly, c.timeout(ctx)) },
	}
}

func (a *HoverClick) run(ctx context.Context, c *call, pick pick, clickTimeout time.Duration) error {
	if err := c.hover(ctx, &a.Hover, pick); err != nil {
		return err
	}
	hovered := c.result.Message
	return c.retryStale(withTimeout(ctx, clickTimeout), &a.Click, func(ctx context.Context) error {
		item, name, err := pick(ctx, &a.Click, c.result.Targets[0].Ref)
		if err != nil {
			return after(hovered, err)
		}
		return c.click(ctx, hovered+" and clicked "+name, item, session.Click{})
	})
}

// Screenful is the share of the viewport that a scroll moves by; the rest stays to be read on from.
const Screenful = 0.8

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
	pixels := *cmp.Or(a.Pixels, new(Screenful*float64(height)))
	if pixels < 0 {
		return page.Errorf(page.InvalidArgument, "PIXELS must not be negative").Advise("up and down give the direction")
	}
	if a.Direction == ModeUp {
		pixels = -pixels
	}
	return c.act(ctx, "", func(ctx context.Context) error {
		scrolled, err := c.tab.Mouse.Scroll(ctx, pixels)
		switch moved := math.Abs(scrolled.Pixels); {
		case scrolled.ByWheel:
			c.say("Turned the wheel %s %.0f px, and the page followed it", a.Direction, math.Abs(pixels))
		case moved < math.Abs(pixels)-1: // a page scrolls by whole pixels
			c.say("Scrolled %s %.0f px; the page goes no further", a.Direction, moved)
		default:
			c.say("Scrolled %s %.0f px", a.Direction, moved)
		}
		return err
	})
}
