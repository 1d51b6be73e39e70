package actions

import (
	"context"
	"strconv"
	"strings"

	"dowser/session/page"
)

// tabChoice holds the two arguments by which a tool call names its tab.
type tabChoice struct {
	url        *Text
	citationID *int
}

// given reports whether the call names a tab. t may be nil.
func (t *tabChoice) given() bool { return t != nil && (t.url != nil || t.citationID != nil) }

// tool completes the row of a tool that has these two arguments after its own.
func (t *tabChoice) tool(verb Verb, params ...Param) Verb {
	verb.Tool, verb.tab = true, t
	verb.Forms = takes(append(params,
		text("url", URLParam, &t.url).optional().
			about("The URL of an open tab; if no tab has it, it is opened. With neither url nor citation_id, the current tab is used."),
		integer("citation_id", &t.citationID).optional().about("The number of an open tab, from 1, as given in an earlier result."),
	)...)
	return verb
}

// before makes a run function go to the chosen tab first.
func (t *tabChoice) before(run runFunc) runFunc {
	return func(ctx context.Context, c *call) error {
		if _, err := t.enter(ctx, c, false); err != nil {
			return err
		}
		return run(ctx, c)
	}
}

// enter goes to the chosen tab, and reports whether it had to load a page. With
// navigate, a call that has both arguments takes that tab to that URL.
func (t *tabChoice) enter(ctx context.Context, c *call, navigate bool) (loaded bool, err error) {
	tab, address := c.memory.home, ""
	if _, closed := c.x.session.Tab(tab); closed != nil && c.source.Targets() == nil {
		tab = c.tab.Number() // but a number from the closed tab's list must not be taken to another
	}
	if t.url != nil {
		if address, err = c.address(*t.url); err != nil {
			return false, err
		}
	}
	switch {
	case t.citationID != nil:
		tab = *t.citationID
	case address != "":
		if tab = c.actor.tabAt(address); tab == 0 {
			return true, t.open(ctx, c, address)
		}
	}
	if err := c.switchTo(ctx, tab); err != nil {
		return false, err
	}
	if navigate && address != "" && c.actor.tabAt(address) != tab {
		return true, t.visit(ctx, c, address)
	}
	if address := c.tabURL(); !c.actor.maySee(address) {
		return false, forbiddenURL(address)
	}
	return false, nil
}

// open loads address in a new tab, unless the current one holds nothing, or
// only the page that the TUI starts on.
func (t *tabChoice) open(ctx context.Context, c *call, address string) error {
	now := c.tabURL()
	atStart := c.tab.Number() == 1 && c.x.ShortURL(now) == PlaygroundScheme+"/" && c.actor.view(1).asked == ""
	if !atStart && now != "" && now != BlankURL && now != c.x.unloaded[c.tab.Number()] {
		if err := c.perform(ctx, &Tab{Action: ModeNew}); err != nil {
			return err
		}
	}
	return t.visit(ctx, c, address)
}

func (t *tabChoice) visit(ctx context.Context, c *call, address string) error {
	if err := c.perform(ctx, &Visit{URL: *t.url}); err != nil {
		return err
	}
	landed := c.tabURL()
	c.actor.update(c.tab.Number(), func(seen *view) { seen.asked, seen.landed = address, landed })
	return nil
}

func (c *call) switchTo(ctx context.Context, tab int) error {
	if tab == c.tab.Number() {
		return nil
	}
	if _, err := c.x.session.Tab(tab); err != nil {
		open := mapped(c.x.session.Tabs(), func(t page.Tab) string { return strconv.Itoa(t.Number) })
		return page.Errorf(page.InvalidArgument, "no tab with citation_id %d is open", tab).Note("the open ones are %s", strings.Join(open, ", "))
	}
	return c.perform(ctx, &Tab{Number: tab})
}

// tabAt finds the tab that is at address, or that address redirected to, or returns 0. The current one comes first.
func (a *Actor) tabAt(address string) (found int) {
	for _, tab := range a.x.session.Tabs() {
		seen := a.view(tab.Number)
		at := sameURL(tab.URL, address) || seen.asked == address && seen.landed == tab.URL
		if at && tab.URL != a.x.unloaded[tab.Number] && (found == 0 || tab.Current) {
			found = tab.Number
		}
	}
	return found
}
