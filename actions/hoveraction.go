package actions

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
)

// The waits of hover_action. They are SeleniumBase's, so --timeout does not change them.
const (
	hoverActionTimeout = 5 * time.Second
	secondClickTimeout = 2500 * time.Millisecond
)

// The actions of hover_action.
const (
	justHover     Mode = "hover"
	hoverAndClick Mode = "hover_and_click"
	dragAndDrop   Mode = "drag_and_drop"
)

const hoverTool = "hover_action"

var hoverActionPattern = regexp.MustCompile(`\b` + hoverTool + `\b`)

// hoverAction is the tool that goes by selectors. Its sentence names elements
// by them, and notes after it say what they came to.
type hoverAction struct {
	selector  Text
	secondary *Text
	action    Mode
	seconds   *float64
}

func (a *hoverAction) row() Verb {
	action := keyword(&a.action, justHover, hoverAndClick, dragAndDrop).about("What to do.").withDefault(justHover)
	action.Name = "action"
	return Verb{
		Name: hoverTool, Summary: "hover an element, hover it and click another, or drag it onto another, by selector",
		Guidance: "Use it for hover menus, tooltips and drag-and-drop in the current tab. It takes a selector's first match, and returns no list: " +
			"call browser_state for that. Do not use it for a plain click (browser_click).",
		Tool: true, TakesFirst: true, NoList: true, missing: a.missing, run: new(tabChoice).before(a.run),
		Forms: takes(
			text("selector", SelectorParam, &a.selector).about("The element to hover or drag: CSS, XPath, or the syntax of Playwright or SeleniumBase."),
			text("secondary_selector", SelectorParam, &a.secondary).optional().
				about("The element to click or to drop on. Needed by hover_and_click and drag_and_drop."),
			action,
			number("timeout", &a.seconds).notNegative().withDefault(hoverActionTimeout.Seconds()).
				about("Seconds to wait for selector, and in drag_and_drop for the target too. hover_and_click waits 2.5 s for its second element, whatever this says."),
		),
	}
}

func (a *hoverAction) missing() string {
	if a.secondary == nil && a.action != "" && a.action != justHover {
		return "secondary_selector for " + string(a.action)
	}
	return ""
}

func (a *hoverAction) run(ctx context.Context, c *call) error {
	first, second := Selector(a.selector.Value), Selector(orZero(a.secondary).Value)
	var args Args = &Hover{Target: first}
	switch a.action {
	case hoverAndClick:
		args = &HoverClick{Hover: first, Click: second}
	case dragAndDrop:
		args = &Drag{Source: first, Destination: second}
	}
	c.begin(args)
	// A bad second selector is refused before the first is acted on.
	for i, target := range c.step.Targets() {
		if _, err := selector.Parse(target.Selector); err != nil {
			return page.AsError(err).After(c.verb.Forms[0][i].Name)
		}
	}
	seconds := *cmp.Or(a.seconds, new(hoverActionTimeout.Seconds()))
	ctx = withTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	p := &firstPicker{call: c, selectors: []string{first.Selector, second.Selector}}
	var err error
	switch args := args.(type) {
	case *Hover:
		err = c.hover(ctx, &args.Target, p.pick)
	case *HoverClick:
		err = args.run(ctx, c, p.pick, secondClickTimeout)
	case *Drag:
		err = p.drag(ctx, args)
	}
	c.result.Message += " (" + strings.Join(p.notes, "; ") + ")"
	return err
}

// firstPicker takes the first of each selector's matches, and notes which that was.
type firstPicker struct {
	call             *call
	selectors, notes []string
}

func (p *firstPicker) pick(ctx context.Context, t *Target, around page.Ref) (page.Element, string, error) {
	e, others, err := p.call.find(ctx, *t, query.Want{First: true, Around: around})
	if err != nil {
		return e, "", err
	}
	note := e.String()
	if others > 0 {
		note += fmt.Sprintf(", the first of %d matches", others+1)
		if around != (page.Ref{}) {
			note += ", those in the hovered row coming first"
		}
		// As a step's target the selector would be ambiguous, so a recording needs the element.
		*t = Pinned(e)
	}
	p.call.aim(ctx, t, e)
	slot := slices.Index(p.call.step.Targets(), t)
	p.notes = append(p.notes[:slot], note)
	return e, page.Clean(p.selectors[slot]), nil
}

func (p *firstPicker) drag(ctx context.Context, a *Drag) error {
	source, from, err := p.pick(ctx, &a.Source, page.Ref{})
	if err != nil {
		return err
	}
	destination, to, err := p.pick(ctx, &a.Destination, page.Ref{})
	if err != nil {
		return err
	}
	return p.call.drag(ctx, "Dragged "+from+" onto "+to, source, session.Drop{Destination: &destination})
}
