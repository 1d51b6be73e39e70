package ui

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"dowser/actions"
	"dowser/actions/journal"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/ui/list"
	"dowser/ui/mcpserver"
)

// browser is a running browser, with the journal and the agents' socket. Its methods block, so they belong
// in commands, on any goroutine. Only all and cursor change.
type browser struct {
	*actions.Executor
	user *actions.Actor
	// journal is nil if it could not be opened, and noJournal says why.
	journal   *journal.Journal
	noJournal error
	agents    *mcpserver.Listener
	// all is set while the list includes text and containers.
	all atomic.Bool

	// mu guards cursor, which is how far the session's events have been taken.
	mu     sync.Mutex
	cursor uint64
}

// reading is the browser at one moment.
type reading struct {
	page *page.Snapshot
	all  bool
	tabs []page.Tab
	// events are those since the reading before.
	events []page.Event
}

func (b *browser) tab() *session.Tab { return b.Session().Current() }

// url is the current tab's address, with any secrets in it.
func (b *browser) url() string { return b.TabURL(b.tab().Number()) }

// read completes a list of controls to what the screen needs. With nil it lists anew.
func (b *browser) read(ctx context.Context, controls *page.Snapshot) reading {
	seen := reading{page: controls, all: b.all.Load(), tabs: b.Session().Tabs()}
	if seen.all || controls == nil || len(controls.Elements) > controls.Controls {
		seen.page = b.Secrets().Page(b.tab().Reader.List(ctx, seen.all))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	seen.events, b.cursor = b.Session().Events(b.cursor)
	for i, event := range seen.events {
		seen.events[i] = b.Secrets().Event(event)
	}
	return seen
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
func (a *app) launch() {
	a.jobs.begin(&job{label: "Starting the browser", placesCursor: true}, func(context.Context) callback {
		// Not the job's context: esc does not cancel the launch, and the browser outlives the job.
		b, err := a.connect(a.ctx)
		if err != nil {
			return a.quitWith(err)
		}
		return func() {
			a.browser = b
			a.watch()
			a.openFirst()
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
	b.user.NameStep = a.keys.nameStep
	if len(a.options.Scripts) > 0 {
		a.player.watch(b)
	}
	if a.options.Agent {
		a.agent.watch(b)
		if b.agents, err = mcpserver.Listen(ctx, x); err != nil {
			b.close()
			return nil, fmt.Errorf("--agent: %w", err)
		}
	}
	return b, nil
}

func (a *app) openFirst() {
	switch {
	case len(a.options.Scripts) > 0:
		a.player.choose()
	case a.options.Open == nil:
		a.jobs.relist(a.selectFirst)
	default:
		a.jobs.doThen(*a.options.Open, func(*actions.Result) { a.selectFirst() })
	}
}

// selectFirst gives the first screen a cursor, unless keys wait that would then act on it unseen.
func (a *app) selectFirst() {
	if _, selected := a.elements.Current(); !selected && len(a.input.queue) == 0 {
		a.elements.SelectRow(0)
	}
}

// watch follows what the page does by itself.
func (a *app) watch() {
	b := a.browser
	a.spawn(func() callback {
		controls := b.Session().NextList(a.ctx)
		if a.ctx.Err() != nil {
			return nil
		}
		seen := b.read(a.ctx, b.Secrets().Page(controls))
		return func() {
			before := a.elements.Snapshot()
			if a.show(seen); a.jobs.job == nil && a.agent.running == "" && list.SameDocument(before, a.elements.Snapshot()) {
				a.status.noteLateText(page.Compare(before, a.elements.Snapshot()))
			}
			a.watch()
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
