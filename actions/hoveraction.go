package actions

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"dowser/session"
	"dowser/session/page"
)

// The waits of hover_action. They are SeleniumBase's, so --timeout does not change them.
const (
	hoverActionTimeout = 5 * time.Second
	secondClickTimeout = 2500 * time.Millisecond
)

var hoverActionPattern = regexp.MustCompile(`\b` + HoverAction + `\b`)

// hoverAction is one call of the tool. Its sentence names elements by their
// selectors, and notes after it say what those came to.
type hoverAction struct {
	*call
	notes []string
}

func runHoverAction(ctx context.Context, c *call) error {
	timeout := hoverActionTimeout
	if seconds, given := c.source.Args["timeout"].(float64); given {
		timeout = time.Duration(seconds * float64(time.Second))
	}
	first, second := Selector(c.source.text("selector").Value), Selector(c.source.text("secondary_selector").Value)
	h := &hoverAction{call: c}
	run := h.hoverOnly
	switch c.source.text("action").Value {
	case hoverAndClick:
		c.begin(Step{Verb: "hover-click", Targets: []Target{first, second}})
		run = h.hoverAndClick
	case dragAndDrop:
		c.begin(Step{Verb: "drag", Targets: []Target{first, second}})
		run = h.dragAndDrop
	default:
		c.begin(Step{Verb: "hover", Targets: []Target{first}})
	}
	if err := h.checkSelectors(); err != nil {
		return err
	}
	err := run(withTimeout(ctx, timeout))
	c.result.Message += " (" + strings.Join(h.notes, "; ") + ")"
	return err
}

// checkSelectors refuses a bad second selector before the first is acted on.
func (h *hoverAction) checkSelectors() error {
	for i, target := range h.step.Targets {
		if fault := checkSelector(target.Selector); fault != nil {
			return fault.After(selectorArgument(i))
		}
	}
	return nil
}

func (h *hoverAction) name(slot int) string {
	return page.Clean(h.source.text(selectorArgument(slot)).Value)
}

func selectorArgument(slot int) string { return []string{"selector", "secondary_selector"}[slot] }

// firstMatch finds the target in a slot: by preference, one in the row of around, if that is given.
func (h *hoverAction) firstMatch(ctx context.Context, slot int, around page.Ref) (page.Element, error) {
	e, others, err := h.find(ctx, h.step.Targets[slot], session.Want{First: true, Around: around})
	if err != nil {
		return e, err
	}
	note := e.String()
	if others > 0 {
		note += fmt.Sprintf(", the first of %d matches", others+1)
		if around != (page.Ref{}) {
			note += ", those in the hovered row coming first"
		}
		// As a step's target the selector would be ambiguous, so a recording needs the element.
		h.step.Targets[slot] = Pinned(e)
	}
	h.aim(ctx, slot, e)
	h.notes = append(h.notes[:slot], note)
	return e, nil
}

func (h *hoverAction) hoverOnly(ctx context.Context) error {
	return h.afresh(ctx, 0, func(ctx context.Context) error {
		e, err := h.firstMatch(ctx, 0, page.Ref{})
		if err != nil {
			return err
		}
		return h.hover(ctx, "Hovered "+h.name(0), e)
	})
}

func (h *hoverAction) hoverAndClick(ctx context.Context) error {
	if err := h.hoverOnly(ctx); err != nil {
		return err
	}
	hovered := h.result.Message
	return h.afresh(withTimeout(ctx, secondClickTimeout), 1, func(ctx context.Context) error {
		item, err := h.firstMatch(ctx, 1, h.result.Targets[0].Ref)
		if err != nil {
			return after(hovered, err)
		}
		return h.click(ctx, hovered+" and clicked "+h.name(1), item, session.Click{})
	})
}

func (h *hoverAction) dragAndDrop(ctx context.Context) error {
	source, err := h.firstMatch(ctx, 0, page.Ref{})
	if err != nil {
		return err
	}
	target, err := h.firstMatch(ctx, 1, page.Ref{})
	if err != nil {
		return err
	}
	return h.drag(ctx, "Dragged "+h.name(0)+" onto "+h.name(1), source, session.Drop{Target: &target})
}
