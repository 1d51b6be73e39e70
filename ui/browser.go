package ui

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/journal"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/ui/mcpserver"
)

// browser is the TUI's hold on a running browser. Its methods block, so they
// belong in commands.
type browser struct {
	*actions.Executor
	user *actions.Actor
	// journal is nil if it could not be opened, and noJournal says why.
	journal   *journal.Journal
	noJournal error
	agents    *mcpserver.Listener
	// all is set while the list includes text and containers.
	all atomic.Bool

	// cursor is how far the session's events have been taken.
	mu     sync.Mutex
	cursor uint64
}

// look is the browser at one moment.
type look struct {
	page *page.Snapshot
	all  bool
	tabs []page.Tab
	// events are those since the look before.
	events []page.Event
}

func (b *browser) tab() *session.Tab { return b.Session().Current() }

// url is the current tab's address, with any secrets in it.
func (b *browser) url() string { return b.TabURL(b.tab().Number()) }

// look completes a list of controls to what the screen needs. With nil it lists anew.
func (b *browser) look(ctx context.Context, controls *page.Snapshot) look {
	seen := look{page: controls, all: b.all.Load(), tabs: b.Session().Tabs()}
	if seen.all || controls == nil || len(controls.Elements) > controls.Controls {
		seen.page = b.Secrets().Page(b.tab().Reader.List(ctx, seen.all))
	}
	seen.events = b.takeEvents()
	return seen
}

func (b *browser) takeEvents() (events []page.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.cursor = b.Session().Events(b.cursor)
	for i := range events {
		events[i] = b.Secrets().Event(events[i])
	}
	return events
}

// safe takes secrets and credentials out of text that did not come through a result.
func (b *browser) safe(text string) string { return secret.Redact(b.Scrub(text)) }

func (b *browser) close() {
	if b.agents != nil {
		_ = b.agents.Close() // the process is ending, and the next start replaces a stale socket
	}
	if b.journal != nil {
		_ = b.journal.Close() // every entry was written when it happened
	}
}

// launch starts the browser, and then opens the first page.
func (a *app) launch() tea.Cmd {
	return a.begin(&job{label: "Starting the browser", decides: true}, func(context.Context) then {
		// Not the job's context: esc does not cancel the launch, and the browser outlives the job.
		b, err := a.connect(a.ctx)
		if err != nil {
			return func() tea.Cmd { a.fatal = err; return tea.Quit }
		}
		return func() tea.Cmd {
			a.browser = b
			return tea.Batch(a.watch(), a.openFirst())
		}
	})
}

func (a *app) connect(ctx context.Context) (*browser, error) {
	x, err := a.options.Start(ctx)
	if err != nil {
		return nil, err
	}
	b := &browser{Executor: x, user: x.User()}
	b.journal, b.noJournal = journal.Open(journal.Dir(), x)
	x.OnResult(func(_ context.Context, r *actions.Result) {
		entry := newLogEntry(r)
		a.post(func() { a.log.add(entry) })
	})
	x.OnTarget(func(_ context.Context, aim actions.Aim) {
		if byAgent := aim.Actor != b.user.Name; byAgent || len(a.options.Scripts) > 0 {
			a.post(func() { a.showTarget(aim.Element, byAgent) })
		}
	})
	if a.options.Agent {
		a.watchAgents(b)
		if b.agents, err = mcpserver.Listen(ctx, x); err != nil {
			b.close()
			return nil, fmt.Errorf("--agent: %w", err)
		}
	}
	return b, nil
}

func (a *app) openFirst() tea.Cmd {
	switch {
	case len(a.options.Scripts) > 0:
		return a.chooseScript()
	case a.options.Open == nil:
		return a.relist(a.selectFirst)
	}
	return a.doThen(*a.options.Open, func(*actions.Result) { a.selectFirst() })
}

// selectFirst gives the first screen a cursor, unless keys wait that would then act on it unseen.
func (a *app) selectFirst() {
	if len(a.input.queue) == 0 && !a.list.selected {
		a.list.selectRow(0)
	}
}

// watch follows what the page does by itself.
func (a *app) watch() tea.Cmd {
	b := a.browser
	return func() tea.Msg {
		controls := b.Session().NextList(a.ctx)
		if a.ctx.Err() != nil {
			return nil
		}
		seen := b.look(a.ctx, b.Secrets().Page(controls))
		return then(func() tea.Cmd {
			before := a.list.snap
			if a.show(seen); a.job == nil && a.agent.running == "" && sameDocument(before, a.list.snap) {
				a.status.overhear(page.Compare(before, a.list.snap))
			}
			return a.watch()
		})
	}
}

// relist lists the page anew, and then calls done. Keys wait for it.
func (a *app) relist(done func()) tea.Cmd {
	return a.begin(&job{label: "Listing the page", decides: true}, func(context.Context) then {
		seen := a.browser.look(a.ctx, nil)
		return func() tea.Cmd {
			a.show(seen)
			done()
			return nil
		}
	})
}

// journalFault says why steps are not reaching the journal, if they are not. b may be nil.
func (b *browser) journalFault() error {
	switch {
	case b == nil:
		return nil
	case b.journal == nil:
		return b.noJournal
	default:
		return b.journal.Err()
	}
}
