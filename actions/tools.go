package actions

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"dowser/session/page"
)

// ListFrom starts a keyword that asks browser_find for the list from a number on.
const ListFrom = "list:"

func (s Step) text(name string) Text { text, _ := s.Args[name].(Text); return text }

func (s Step) number(name string) float64 { n, _ := s.Args[name].(float64); return n }

// inTab makes a tool's run function of one that acts in the tab that the call names.
func inTab(run runFunc) runFunc {
	return func(ctx context.Context, c *call) error {
		if _, err := c.chooseTab(ctx); err != nil {
			return err
		}
		return run(ctx, c)
	}
}

// chooseTab goes to the tab that citation_id or url names, and reports whether it had to load a page.
func (c *call) chooseTab(ctx context.Context) (loaded bool, err error) {
	tab, address := c.home, ""
	if _, closed := c.x.session.Tab(tab); closed != nil && c.source.Args["element_index"] == nil {
		tab = c.tab.Number() // but a number from the closed tab's list must not be taken to another
	}
	if c.source.Args["url"] != nil {
		if address, err = c.address(c.source.text("url")); err != nil {
			return false, err
		}
	}
	switch {
	case c.source.Args["citation_id"] != nil:
		tab = int(c.source.number("citation_id"))
	case address != "":
		if tab = c.tabAt(address); tab == 0 {
			return true, c.openTab(ctx, address)
		}
	}
	if err := c.switchTo(ctx, tab); err != nil {
		return false, err
	}
	if c.verb.Name == "browser_visit" && address != "" && c.tabAt(address) != tab {
		return true, c.visit(ctx, address)
	}
	if address := c.tabURL(); !c.actor.maySee(address) {
		return false, forbiddenURL(address)
	}
	return false, nil
}

func (c *call) switchTo(ctx context.Context, tab int) error {
	if tab == c.tab.Number() {
		return nil
	}
	if _, err := c.x.session.Tab(tab); err != nil {
		var open []string
		for _, t := range c.x.session.Tabs() {
			open = append(open, strconv.Itoa(t.Number))
		}
		return page.Errorf(page.InvalidArgument, "no tab with citation_id %d is open; the open ones are %s", tab, strings.Join(open, ", "))
	}
	return c.perform(ctx, Step{Verb: "tab", Numbers: []float64{float64(tab)}})
}

// tabAt finds the tab that is at address, or that address redirected to. The current one comes first.
func (c *call) tabAt(address string) int {
	found := 0
	for _, tab := range c.x.session.Tabs() {
		seen := c.actor.view(tab.Number)
		at := sameURL(tab.URL, address) || seen.asked == address && seen.landed == tab.URL
		if at && tab.URL != c.x.unloaded[tab.Number] && (found == 0 || tab.Current) {
			found = tab.Number
		}
	}
	return found
}

// openTab loads address in a new tab, unless the current one holds nothing, or
// only the page that the TUI starts on.
func (c *call) openTab(ctx context.Context, address string) error {
	now := c.tabURL()
	atStart := c.tab.Number() == 1 && c.x.ShortURL(now) == PlaygroundScheme+"/" && c.actor.view(1).asked == ""
	if !atStart && now != "" && now != blankURL && now != c.x.unloaded[c.tab.Number()] {
		if err := c.perform(ctx, Step{Verb: "tab", Mode: ModeNew}); err != nil {
			return err
		}
	}
	return c.visit(ctx, address)
}

func (c *call) visit(ctx context.Context, address string) error {
	if err := c.perform(ctx, Step{Verb: "visit", Texts: []Text{c.source.text("url")}}); err != nil {
		return err
	}
	c.actor.opened(c.tab.Number(), address, c.tabURL())
	return nil
}

func runBrowserVisit(ctx context.Context, c *call) error {
	loaded, err := c.chooseTab(ctx)
	if err == nil && !loaded {
		err = c.revisit(ctx)
	}
	if wanted, _ := c.source.Args["need_screenshot"].(bool); wanted && err == nil && c.list(ctx).Blocked == nil {
		c.result.Image, err = c.x.Screenshot(ctx, c.tab)
	}
	return err
}

// revisit lists a tab that is open already. It is also an agent's way to revive
// one, since it has no tool to stop or reload.
func (c *call) revisit(ctx context.Context) error {
	blocked := c.list(ctx).Blocked
	if blocked == nil || blocked.Kind == page.DialogOpen {
		c.say("Tab %d was open already", c.tab.Number())
		return nil
	}
	if blocked.Kind != page.Crashed {
		if err := c.perform(ctx, Step{Verb: "stop"}); err != nil || c.list(ctx).Blocked == nil {
			return err
		}
	}
	return c.perform(ctx, Step{Verb: "reload"})
}

func runBrowserClick(ctx context.Context, c *call) error {
	index := int(c.source.number("element_index"))
	if mode := c.answerAt(index); mode != "" {
		return c.perform(ctx, Step{Verb: "dialog", Mode: mode})
	}
	return c.perform(ctx, Step{Verb: "click", Targets: []Target{Number(index)}})
}

func runBrowserInput(ctx context.Context, c *call) error { return c.perform(ctx, c.inputStep()) }

// inputStep is the plain step that a call of browser_input comes to.
func (c *call) inputStep() Step {
	index, texts := int(c.source.number("element_index")), []Text{c.source.text("content")}
	if c.answerAt(index) == ModeAccept {
		return Step{Verb: "dialog", Mode: ModeAccept, Texts: texts}
	}
	return Step{Verb: "type", Targets: []Target{Number(index)}, Texts: texts}
}

// answers gives the numbers with which a tool call dismisses and accepts the
// dialog that the actor was shown; there is no tool for that. They follow the
// list's, so that a click meant for the page never answers a dialog. Only the
// user can accept one that asks for a file or a password.
func (seen view) answers() (dialog *page.Dialog, dismiss, accept int) {
	if seen.list != nil {
		dismiss = len(seen.list.Elements)
	}
	if seen.dialog == nil || seen.dialog.Type == "file" || seen.dialog.Type == "auth" {
		return seen.dialog, dismiss, dismiss
	}
	return seen.dialog, dismiss, dismiss + 1
}

func (c *call) answerAt(index int) (mode string) {
	switch dialog, dismiss, accept := c.seen[c.tab.Number()].answers(); {
	case dialog != nil && index == dismiss:
		return ModeDismiss
	case dialog != nil && index == accept:
		return ModeAccept
	}
	return ""
}

// offerAnswers tells the caller of a tool how to go on from a page that is blocked.
func (c *call) offerAnswers() {
	list := c.result.Page
	if !c.verb.Tool || list.Dialog == nil && (list.Blocked == nil || list.Blocked.Kind == page.Forbidden) {
		return
	}
	dialog, dismiss, accept := c.actor.view(list.Tab).answers()
	if dialog == nil {
		c.detail("To go on, call browser_visit(citation_id=%d).", list.Tab)
		return
	}
	advice := fmt.Sprintf("To dismiss the dialog, call browser_click(element_index=%d)", dismiss)
	if dialog.Type == "prompt" {
		advice += fmt.Sprintf("; to answer it, browser_input(element_index=%d, content=…)", accept)
	} else if accept != dismiss {
		advice += fmt.Sprintf("; to accept it, browser_click(element_index=%d)", accept)
	}
	c.detail("%s.", advice)
}

func scrolling(mode string) runFunc {
	return func(ctx context.Context, c *call) error {
		return c.perform(ctx, Step{Verb: "scroll", Mode: mode, Numbers: []float64{c.source.number("scroll_amount")}})
	}
}

func runBrowserFind(ctx context.Context, c *call) error {
	keyword := c.source.text("keyword")
	if number, ok := strings.CutPrefix(keyword.Value, ListFrom); ok {
		if from, ok := readIndex(number); ok {
			list := c.list(ctx)
			if _, listed := numbered(list, from); !listed {
				return c.badIndex(ctx, list, from)
			}
			c.result.From = &from
			c.say("Listed the elements from %d on", from)
			return nil
		}
	}
	c.begin(Step{Verb: "find", Texts: []Text{keyword}})
	return c.findText(ctx, int(c.source.number("skip")))
}

func runBrowserScreenshot(ctx context.Context, c *call) (err error) {
	if c.source.Args["download_screenshot_path"] != nil {
		return c.perform(ctx, Step{Verb: "screenshot", Texts: []Text{c.source.text("download_screenshot_path")}})
	}
	c.say("Took a screenshot")
	c.result.Image, err = c.x.Screenshot(ctx, c.tab)
	return err
}

func runBrowserState(_ context.Context, c *call) error {
	c.say("%s open; a tab's number is its citation_id", page.Count(len(c.x.session.Tabs()), "tab"))
	c.listTabs()
	return nil
}
