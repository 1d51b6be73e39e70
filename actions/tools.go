package actions

import (
	"context"
	"fmt"
	"strings"

	"dowser/session/page"
)

// ToolPrefix may stand before a tool's name.
const ToolPrefix = "mshtools-"

// listFrom starts a keyword that asks browser_find for the list from a number on.
const listFrom = "list:"

// ListFrom is the tool call that returns a long list from a number on.
func ListFrom(index int) Step {
	return Step{Args: &browserFind{keyword: Text{Value: fmt.Sprint(listFrom, index)}}}
}

type browserVisit struct {
	tabChoice
	screenshot *bool
}

func (a *browserVisit) row() Verb {
	return a.tool(Verb{
		Name: "browser_visit", Summary: "open a page, or return to an open tab, and list its elements", missing: a.missing, run: a.run,
		Guidance: "Use it first, and with citation_id to get a tab's list again without reloading. " +
			"Do not use it to follow a link that is in the list: click that.",
	}, bind("need_screenshot", BoolParam, &a.screenshot).withDefault(false).about("Also return a picture of the viewport."))
}

func (a *browserVisit) missing() string {
	if a.given() {
		return ""
	}
	return "url or citation_id"
}

func (a *browserVisit) run(ctx context.Context, c *call) error {
	loaded, err := a.enter(ctx, c, true)
	if err == nil && !loaded {
		err = revisit(ctx, c)
	}
	if orZero(a.screenshot) && err == nil && c.list(ctx).Blocked == nil {
		c.result.Image, err = c.x.Screenshot(ctx, c.tab)
	}
	return err
}

// revisit lists a tab that is open already. It is also an agent's way to revive
// one, since it has no tool to stop or reload.
func revisit(ctx context.Context, c *call) error {
	blocked := c.list(ctx).Blocked
	if blocked == nil || blocked.Kind == page.DialogOpen {
		c.say("Tab %d was open already", c.tab.Number())
		return nil
	}
	if blocked.Kind != page.Crashed {
		if err := c.perform(ctx, &Stop{}); err != nil || c.list(ctx).Blocked == nil {
			return err
		}
	}
	return c.perform(ctx, &Reload{})
}

func elementIndex(field *Target) Param {
	return bind("element_index", TargetParam, field).about("The element's number, from 0, in the last list that you were given of that tab.")
}

type browserClick struct {
	tabChoice
	target Target
}

func (a *browserClick) row() Verb {
	return a.tool(Verb{
		Name: "browser_click", Summary: "click an element of the list, wait for the page to settle, and list it again", run: a.before(a.run),
		Guidance: "Use it for links, buttons, checkboxes and menu items, with a number from your latest list; numbers change when the page does. " +
			"It also answers a dialog, with the numbers that the result gives. Do not use it to fill a field (browser_input) or to open a hover menu (hover_action).",
	}, elementIndex(&a.target))
}

func (a *browserClick) run(ctx context.Context, c *call) error {
	if answer := c.seen().answerAt(a.target.Index); answer != "" {
		return c.perform(ctx, &Dialog{Answer: answer})
	}
	return c.perform(ctx, &Click{Target: a.target})
}

const inputTool = "browser_input"

type browserInput struct {
	tabChoice
	target  Target
	content Text
}

func (a *browserInput) row() Verb {
	return a.tool(Verb{
		Name: inputTool, Summary: "replace the content of a field, choose an option or set a slider", run: a.before(a.run),
		Guidance: "Use it for text fields, selects, sliders and dates. It never submits: click the form's button afterwards. " +
			"Do not use it for checkboxes or buttons (browser_click).",
	}, elementIndex(&a.target),
		text("content", TextParam, &a.content).privateIf(a.isSecret).about("The text to type, the option's label or the slider's value."))
}

func (a *browserInput) isSecret(m *masker, text string, field *page.Element) (asker *page.Element, unsure bool) {
	if m.seen().answerAt(a.target.Index) == ModeAccept {
		return secretIfAsked(m, text, field)
	}
	return secretIfTyped(m, text, field)
}

func (a *browserInput) run(ctx context.Context, c *call) error {
	if c.seen().answerAt(a.target.Index) == ModeAccept {
		return c.perform(ctx, &Dialog{Answer: ModeAccept, Text: &a.content})
	}
	return c.perform(ctx, &Type{Target: a.target, Text: a.content})
}

// answers gives the numbers with which a tool call dismisses and accepts the
// dialog that the actor was shown; there is no tool for that. They follow the
// list's, so that a click meant for the page never answers a dialog. Only the
// user can accept one that asks for a file or a password.
func (seen view) answers() (dismiss, accept int) {
	if seen.list != nil {
		dismiss = len(seen.list.Elements)
	}
	if seen.dialog == nil || seen.dialog.Type == "file" || seen.dialog.Type == "auth" {
		return dismiss, dismiss
	}
	return dismiss, dismiss + 1
}

func (seen view) answerAt(index int) Mode {
	switch dismiss, accept := seen.answers(); {
	case seen.dialog != nil && index == dismiss:
		return ModeDismiss
	case seen.dialog != nil && index == accept:
		return ModeAccept
	}
	return ""
}

// unblockingAdvice tells the caller of a tool how to go on from a list that is blocked.
func (seen view) unblockingAdvice(list *page.Snapshot) []string {
	if list.Dialog == nil && (list.Blocked == nil || list.Blocked.Kind == page.Forbidden) {
		return nil
	}
	if seen.dialog == nil {
		return []string{fmt.Sprintf("To go on, call %s.", Step{Args: &browserVisit{citationID: &list.Tab}})}
	}
	dismiss, accept := seen.answers()
	advice := fmt.Sprintf("To dismiss the dialog, call %s", Step{Args: &browserClick{target: Number(dismiss)}})
	if seen.dialog.Type == "prompt" {
		advice += fmt.Sprintf("; to answer it, %s(element_index=%d, content=…)", inputTool, accept)
	} else if accept != dismiss {
		advice += fmt.Sprintf("; to accept it, %s", Step{Args: &browserClick{target: Number(accept)}})
	}
	return []string{advice + "."}
}

// browserScroll is two tools. The table gives each its direction.
type browserScroll struct {
	tabChoice
	direction Mode
	pixels    float64
}

func (a *browserScroll) row() Verb {
	return a.tool(Verb{
		Name: "browser_scroll_" + string(a.direction), Summary: "scroll the page " + string(a.direction),
		Guidance: "Use it to make a page load more content, or before a screenshot. " +
			"Do not use it to reach an element: the list covers the whole page, and a click scrolls by itself.",
		run: a.before(func(ctx context.Context, c *call) error {
			return c.perform(ctx, &Scroll{Direction: a.direction, Pixels: &a.pixels})
		}),
	}, number("scroll_amount", &a.pixels).notNegative().about("How far to scroll, in pixels."))
}

type browserFind struct {
	tabChoice
	keyword Text
	skip    *int
}

func (a *browserFind) row() Verb {
	return a.tool(Verb{
		Name: "browser_find", Summary: "find text on the page, scroll to it and return the words around it", run: a.before(a.run),
		Guidance: "Use it to read a message or a result, and to reach the part of a long list that was left out. " +
			"Do not use it to search the web or a site: it looks at the open page only.",
	}, text("keyword", TextParam, &a.keyword).about(`The text to look for, in any letter case. "list:300" returns a long list from element 300 on.`),
		integer("skip", &a.skip).notNegative().withDefault(0).about("How many matches to pass over."))
}

func (a *browserFind) run(ctx context.Context, c *call) error {
	number, prefixed := strings.CutPrefix(a.keyword.Value, listFrom)
	from, isNumber := readIndex(number)
	if !prefixed || !isNumber {
		return c.perform(ctx, &Find{Text: a.keyword, skip: orZero(a.skip)})
	}
	if _, listed := numbered(c.list(ctx), from); !listed {
		return c.badIndex(ctx, c.list(ctx), from)
	}
	c.result.From = &from
	c.say("Listed the elements from %d on", from)
	return nil
}

type browserScreenshot struct {
	tabChoice
	path *Text
}

func (a *browserScreenshot) row() Verb {
	return a.tool(Verb{
		Name: "browser_screenshot", Summary: "take a picture of the viewport", Passive: true, run: a.before(a.run),
		Guidance: "Use it when layout, colour or a canvas matters. Do not use it to find elements or read text: the list and browser_find are exact and cheaper.",
	}, text("download_screenshot_path", FileParam, &a.path).optional().about("Also save the picture as this PNG file, inside the working folder."))
}

func (a *browserScreenshot) run(ctx context.Context, c *call) (err error) {
	if a.path != nil {
		return c.perform(ctx, &Screenshot{File: *a.path})
	}
	c.say("Took a screenshot")
	c.result.Image, err = c.x.Screenshot(ctx, c.tab)
	return err
}

type browserState struct{}

func (*browserState) row() Verb {
	return Verb{
		Name: "browser_state", Summary: "list the open tabs with their citation_id", Tool: true, Passive: true, Forms: takes(),
		Guidance: "Use it to find a tab's number, or to see the current page again. There is no need for it after another tool, which already returns the page.",
		run: func(_ context.Context, c *call) error {
			c.say("%s open; a tab's number is its citation_id", page.Count(len(c.x.session.Tabs()), "tab"))
			c.listTabs()
			return nil
		},
	}
}
