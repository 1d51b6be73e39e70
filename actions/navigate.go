package actions

import (
	"context"
	"fmt"

	"dowser/session"
	"dowser/session/page"
)

const blankURL = "about:blank"

func runVisit(ctx context.Context, c *call) error {
	address, err := c.address(c.step.Texts[0])
	if err != nil {
		return err
	}
	if err := c.carryLogin(ctx); err != nil {
		return err
	}
	shown := page.Shorten(page.Defuse(c.x.ShortURL(address)), 200)
	if c.step.Texts[0].Secret {
		shown = c.step.Texts[0].String()
	}
	return c.navigate(ctx, "Visited "+shown, func(ctx context.Context) error { return c.tab.Visit(ctx, address) })
}

// navigate is act for a step that leaves the page, which the page may hold back.
func (c *call) navigate(ctx context.Context, message string, action func(context.Context) error) error {
	if err := c.act(ctx, message, action); err != nil {
		return err
	}
	if dialog := c.list(ctx).Dialog; dialog != nil && dialog.Type == "beforeunload" {
		c.say("The page asks first whether to leave it")
	}
	return nil
}

// onPage makes the run function of a verb that needs nothing but its tab.
func onPage(message string, action func(*session.Tab, context.Context) error) runFunc {
	return func(ctx context.Context, c *call) error {
		return c.navigate(ctx, message, func(ctx context.Context) error { return action(c.tab, ctx) })
	}
}

// noteLoad keeps track of which tabs hold a page that failed to load.
func (c *call) noteLoad(settleErr error) {
	switch tab := c.x.session.Current().Number(); {
	case page.IsKind(settleErr, page.NavigationFailed):
		c.x.unloaded[tab] = c.x.TabURL(tab)
	case c.step.Verb == "visit", c.step.Verb == "reload":
		delete(c.x.unloaded, tab)
	}
}

// TabURL is the address of an open tab, with any secrets in it.
func (x *Executor) TabURL(number int) string {
	for _, tab := range x.session.Tabs() {
		if tab.Number == number {
			return tab.URL
		}
	}
	return ""
}

// tabURL is the address of the tab that the step acts in.
func (c *call) tabURL() string { return c.x.TabURL(c.tab.Number()) }

func runTab(ctx context.Context, c *call) error {
	s, before := c.x.session, c.tab.Number()
	var err error
	switch c.step.Mode {
	case ModeNew:
		_, err = s.NewTab(ctx)
		c.say("Opened tab %d", s.Current().Number())
	case ModeClose:
		err = c.navigate(ctx, fmt.Sprintf("Closed tab %d", before), c.tab.Close)
	default:
		err = s.Switch(ctx, int(c.step.Numbers[0]))
		c.say("Switched to tab %d", s.Current().Number())
	}
	if c.step.Mode != ModeClose {
		c.tab = s.Current()
	}
	if c.listed = nil; err == nil && !c.verb.Tool {
		c.listTabs()
	}
	return err
}

func (c *call) listTabs() {
	tabs := c.tabs()
	c.attach("tabs", tabs)
	for _, tab := range tabs {
		mark := ""
		if tab.Current {
			mark = " (current)"
		}
		c.detail("tab %d%s: %s %s", tab.Number, mark, quote(tab.Title), page.Shorten(tab.URL, 200))
	}
}

// quote puts text in a message.
func quote(text string) string { return `"` + page.Defuse(page.Shorten(text, 200)) + `"` }

// VisitStep is the step that opens a URL, a host or a file.
func VisitStep(address string) Step { return Step{Verb: "visit", Texts: []Text{{Value: address}}} }
