package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"dowser/session"
	"dowser/session/page"
)

// BlankURL is the address of an empty tab.
const BlankURL = "about:blank"

// Visit opens a page.
type Visit struct{ URL Text }

// VisitStep is the step that opens a URL, a host or a file.
func VisitStep(address string) Step { return Step{Args: &Visit{URL: Text{Value: address}}} }

func (a *Visit) row() Verb {
	return Verb{
		Name: "visit", Summary: "open a URL, a host or a file in the current tab", Loads: true,
		Forms: takes(text("URL", URLParam, &a.URL)), elsewhere: []string{"goto", "open", "navigate"}, run: a.run,
		Words: func(s Speaker) string { return "Open " + s.URL(a.URL) },
	}
}

func (a *Visit) run(ctx context.Context, c *call) error {
	address, err := c.address(a.URL)
	if err != nil {
		return err
	}
	if err := c.carryLogin(ctx); err != nil {
		return err
	}
	shown := page.Shorten(page.Defuse(c.x.ShortURL(address)), maxQuoted)
	if a.URL.Secret {
		shown = a.URL.String()
	}
	return c.navigate(ctx, "Visited "+shown, func(ctx context.Context) error { return c.tab.Visit(ctx, address) })
}

// Back goes to the page before.
type Back struct{}

func (*Back) row() Verb {
	return onPage(Verb{Name: "back", Summary: "go back in the tab's history"}, "Go back", "Went back", (*session.Tab).Back)
}

// Forward undoes a [Back].
type Forward struct{}

func (*Forward) row() Verb {
	return onPage(Verb{Name: "forward", Summary: "go forward in the tab's history"}, "Go forward", "Went forward", (*session.Tab).Forward)
}

// Reload loads the page again.
type Reload struct{}

func (*Reload) row() Verb {
	const summary = "load the page again; also revives a crashed tab or browser"
	return onPage(Verb{Name: "reload", Summary: summary, Loads: true}, "Reload the page", "Reloaded", (*session.Tab).Reload)
}

// Stop interrupts the page.
type Stop struct{}

func (*Stop) row() Verb {
	return onPage(Verb{Name: "stop", Summary: "stop a load or an endless loop", KeepsGesture: true}, "Stop the page", "Stopped the page", (*session.Tab).Stop)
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

// onPage completes the row of a verb that needs nothing but its tab.
func onPage(verb Verb, words, message string, action func(*session.Tab, context.Context) error) Verb {
	verb.Forms, verb.Words = takes(), says(words)
	verb.run = func(ctx context.Context, c *call) error {
		return c.navigate(ctx, message, func(ctx context.Context) error { return action(c.tab, ctx) })
	}
	return verb
}

// noteLoad keeps track of which tabs hold a page that failed to load.
func (c *call) noteLoad(settleErr error) {
	switch tab := c.x.session.Current().Number(); {
	case page.IsKind(settleErr, page.NavigationFailed):
		c.x.unloaded[tab] = c.x.TabURL(tab)
	case c.step.Verb().Loads:
		delete(c.x.unloaded, tab)
	}
}

// Tab describes an open tab, with any secrets in its URL and title. A closed one has only its number.
func (x *Executor) Tab(number int) page.Tab {
	for _, tab := range x.session.Tabs() {
		if tab.Number == number {
			return tab
		}
	}
	return page.Tab{Number: number}
}

// TabURL is the address of an open tab, with any secrets in it.
func (x *Executor) TabURL(number int) string { return x.Tab(number).URL }

// tabURL is the address of the tab that the step acts in.
func (c *call) tabURL() string { return c.x.TabURL(c.tab.Number()) }

// Tab opens or closes a tab, or with no Action switches to the one with that Number.
type Tab struct {
	Action Mode
	Number int
}

func (a *Tab) row() Verb {
	words := map[Mode]string{ModeNew: "Open a new tab", ModeClose: "Close the tab"}[a.Action]
	return Verb{
		Name: "tab", Summary: "open a tab, close the current one, or switch to tab N",
		Forms: []Form{{keyword(&a.Action, ModeNew, ModeClose)}, {integer("N", &a.Number)}},
		Words: says(cmp.Or(words, "Switch to tab "+strconv.Itoa(a.Number))), run: a.run,
	}
}

func (a *Tab) run(ctx context.Context, c *call) (err error) {
	switch s := c.x.session; a.Action {
	case ModeClose:
		err = c.navigate(ctx, fmt.Sprintf("Closed tab %d", c.tab.Number()), c.tab.Close)
	case ModeNew:
		_, err = s.NewTab(ctx)
		c.tab = s.Current()
		c.say("Opened tab %d", c.tab.Number())
	default:
		err = s.Switch(ctx, a.Number)
		c.tab = s.Current()
		c.say("Switched to tab %d", c.tab.Number())
	}
	if c.listed = nil; err == nil && !c.verb.Tool {
		c.listTabs()
	}
	return err
}

// listTabs adds the open tabs to the result, as the actor may see them.
func (c *call) listTabs() {
	tabs := slices.Clone(c.x.session.Tabs())
	c.attach("tabs", tabs)
	for i := range tabs {
		tab := &tabs[i]
		if !c.actor.maySee(tab.URL) {
			tab.URL, tab.Title = urlSchemePattern.FindString(tab.URL), "withheld"
		}
		mark := ""
		if tab.Current {
			mark = " (current)"
		}
		c.detail("tab %d%s: %s %s", tab.Number, mark, quote(tab.Title), page.Shorten(tab.URL, maxQuoted))
	}
}

// maxQuoted is how many characters of a text or a URL a message shows.
const maxQuoted = 200

// quote puts text in a message.
func quote(text string) string { return `"` + page.Defuse(page.Shorten(text, maxQuoted)) + `"` }
