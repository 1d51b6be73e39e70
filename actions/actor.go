package actions

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"dowser/actions/script"
	"dowser/session/page"
)

// Actor is someone who gives steps: the user, or one agent. Each has its own
// memory of the lists that it was shown, which is what its numbers mean.
type Actor struct {
	// Name is "user" or "agent".
	Name string
	// NameStep says how the actor takes a step that a failure advises: see [page.Audience].
	NameStep func(page.Step) string

	x     *Executor
	agent bool
	// folder is where an agent may write.
	folder string

	// mu guards views and tab.
	mu    sync.Mutex
	views map[int]view
	// tab is the tab of the last list shown.
	tab int
}

// view is what an actor last saw of a tab.
type view struct {
	// list is the last one that could be read: a dialog does not renumber the page.
	list   *page.Snapshot
	dialog *page.Dialog
	// unlisted is the page after a later step that was answered without a list.
	unlisted *page.Snapshot
	// asked and landed are the URL that a tool opened the tab with, and where that led.
	asked, landed string
}

// User returns a new actor with no limits.
func (x *Executor) User() *Actor { return &Actor{Name: "user", x: x, views: map[int]view{}} }

// Agent returns a new actor that may only call tools, stays on the web, cannot
// use the user's secrets, and writes only inside folder.
func (x *Executor) Agent(folder string) *Actor {
	return &Actor{Name: "agent", NameStep: func(page.Step) string { return "" }, x: x, agent: true, folder: folder, views: map[int]view{}}
}

// Shown says that the actor now sees this list. Results are shown by themselves.
func (a *Actor) Shown(list *page.Snapshot) {
	if list == nil {
		return
	}
	a.update(list.Tab, func(seen *view) {
		// A scrubbed copy has its original's Seq, and the session knows only the original's names.
		if list.Blocked == nil && (seen.list == nil || seen.list.Seq != list.Seq) {
			seen.list = list
		}
		seen.dialog, seen.unlisted, a.tab = list.Dialog, nil, list.Tab
	})
}

// update changes the view of a tab, under the lock.
func (a *Actor) update(tab int, change func(*view)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	seen := a.views[tab]
	change(&seen)
	a.views[tab] = seen
}

func (a *Actor) view(tab int) view {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.views[tab]
}

// notShown notes the page that a step came to without showing its list, and takes the actor there if it is another tab.
func (a *Actor) notShown(list *page.Snapshot, from int) {
	a.update(list.Tab, func(seen *view) {
		if seen.unlisted = list; list.Tab != from {
			a.tab = list.Tab
		}
	})
}

// forgetClosed drops the lists of tabs that are gone.
func (a *Actor) forgetClosed(open []page.Tab) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.views, func(tab int, _ view) bool {
		return !slices.ContainsFunc(open, func(t page.Tab) bool { return t.Number == tab })
	})
}

// memory is a copy of what an actor has been shown.
type memory struct {
	views map[int]view
	// last is the tab that it saw last, and home the one that a tool call without a tab acts in.
	// An agent's home is its last, so that a user who looks at another tab does not redirect its clicks.
	last, home int
}

func (a *Actor) memory() memory {
	a.mu.Lock()
	defer a.mu.Unlock()
	home := a.tab
	if !a.agent || home == 0 {
		home = a.x.session.Current().Number()
	}
	return memory{views: maps.Clone(a.views), last: a.tab, home: home}
}

// DoLine parses a line and runs it. A syntax error is a result like any other.
func (a *Actor) DoLine(ctx context.Context, line script.Line) *Result {
	step, err := ParseLine(line)
	if err != nil {
		return a.reject(ctx, "", line.Text, err)
	}
	return a.Do(ctx, step)
}

// DoCall runs a tool call whose arguments are in JSON.
func (a *Actor) DoCall(ctx context.Context, tool string, arguments []byte) *Result {
	step, fault := parseCall(tool, arguments)
	if fault != nil {
		return a.reject(ctx, tool, tool+"("+string(arguments)+")", fault)
	}
	return a.Do(ctx, step)
}

// Do runs a step once the executor is free, and returns the page as it then is.
// Cancelling ctx ends the step early.
func (a *Actor) Do(ctx context.Context, step Step) *Result {
	c := a.newCall(step)
	request := c.request()
	if err := a.admit(ctx, request); err != nil {
		return c.finish(ctx, err)
	}
	defer func() { <-a.x.turn }()
	c.hasTurn, c.result.Started = true, time.Now()
	a.x.secrets.EndTyping(0)
	for _, hook := range a.x.starts.all() {
		hook(ctx, request)
	}
	return c.finish(ctx, c.dispatch(ctx))
}

// admit takes an agent's call through the gates, and then waits for the turn.
func (a *Actor) admit(ctx context.Context, request Request) error {
	if a.agent {
		for _, gate := range a.x.gates.all() {
			err := gate(ctx, request)
			if _, hasKind := errors.AsType[*page.Error](err); hasKind || errors.Is(err, context.Canceled) {
				return err
			} else if err != nil {
				return page.Errorf(page.Forbidden, "%s", err)
			}
		}
	}
	if ctx.Err() == nil {
		select {
		case a.x.turn <- struct{}{}:
			return nil
		case <-ctx.Done():
		}
	}
	return page.Errorf(page.Cancelled, "cancelled before it started")
}

// reject answers a line that could not be parsed. tool is the one that it calls, if that is known.
func (a *Actor) reject(ctx context.Context, tool, line string, err error) *Result {
	c, line := a.newCall(Step{}), HideSecrets(line)
	c.result.Step = page.Clean(line)
	c.verb, _ = Lookup(cmp.Or(tool, hoverActionPattern.FindString(line)))
	return c.finish(ctx, err)
}

// keptFromFiles reports whether the actor may not open file: URLs.
func (a *Actor) keptFromFiles() bool { return a.agent && !a.x.config.AgentFiles }

// mayOpen goes by a list of what is allowed: browsers keep adding internal schemes.
func (a *Actor) mayOpen(address string) bool {
	scheme := urlSchemePattern.FindString(address)
	return !a.agent || address == BlankURL || scheme == "file:" && !a.keptFromFiles() ||
		slices.Contains([]string{"http:", "https:", "data:", PlaygroundScheme}, scheme)
}

// maySee is mayOpen for a tab that is open already. It may be one that the user
// opened, or one that a web page led to.
func (a *Actor) maySee(address string) bool {
	return address == "" || strings.HasPrefix(address, BlankURL) || strings.HasPrefix(address, "chrome-error:") ||
		a.mayOpen(strings.TrimPrefix(address, "blob:"))
}

func forbiddenURL(address string) *page.Error {
	scheme := page.Shorten(urlSchemePattern.FindString(address), maxName)
	fault := page.Errorf(page.Forbidden, "an agent may not use %s pages", scheme).Advise("visit an http or https URL")
	if scheme == "file:" {
		return fault.Or("ask the user to start dowser with --allow-files")
	}
	return fault
}

// permittedPage withholds a page that the actor may not see.
func (a *Actor) permittedPage(list *page.Snapshot) *page.Snapshot {
	if a.maySee(list.URL) {
		return list
	}
	return &page.Snapshot{Tab: list.Tab, URL: urlSchemePattern.FindString(list.URL), Blocked: forbiddenURL(list.URL), Seq: list.Seq}
}

// permittedEvents drops what happened in the tabs that the actor may not see.
func (c *call) permittedEvents(events []page.Event) []page.Event {
	for _, tab := range c.x.session.Tabs() {
		if !c.actor.maySee(tab.URL) {
			events = slices.DeleteFunc(slices.Clone(events), func(e page.Event) bool { return e.Tab == tab.Number })
		}
	}
	return events
}
