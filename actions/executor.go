package actions

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// Config is what an executor needs beside its session.
type Config struct {
	// BaseURL moves the first site that is visited to another origin, and gives
	// paths such as /cart something to be relative to.
	BaseURL string
	// Playground returns the origin of the embedded site, which it may start then.
	Playground func() (origin string, err error)
	// AgentFiles lets agents open file: URLs.
	AgentFiles bool
}

// Executor runs steps on one session, one at a time, for any number of actors.
// It is safe for concurrent use: turn guards its own state, and sites, secrets and the hooks have a lock each.
type Executor struct {
	session *session.Session
	config  Config
	sites   sites
	secrets secret.Store

	// turn holds a token while a step runs. It also guards the next two fields.
	turn chan struct{}
	// cursor is how far the session's events have been handed out.
	cursor uint64
	// unloaded holds, by tab, the URL that failed to load there. Such a tab shows
	// the browser's error page under that URL.
	unloaded map[int]string

	// reporting keeps results in order: a refusal is reported without the turn.
	reporting sync.Mutex

	gates     hooks[func(context.Context, Request) error]
	starts    hooks[func(context.Context, Request)]
	aims      hooks[func(context.Context, Aim)]
	observers hooks[func(context.Context, *Result)]
}

// Request is a step that is about to run. Text that may be a secret is masked in it.
type Request struct {
	Agent  bool
	Step   string
	Source Step
	// Element is the row that the step's first number means in the actor's list, or nil.
	Element *page.Element
}

// Aim is a target that has been resolved and not yet acted on.
type Aim struct {
	Actor string
	// Step is the plain step that the target belongs to, masked as in a Request.
	Step Step
	Tab  *session.Tab
	// Slot is the target's place in Step.Targets.
	Slot int
	// Element is as the session knows it, so secrets are not scrubbed from it.
	Element page.Element
}

// NewExecutor wraps a session, which stays the caller's to close.
func NewExecutor(s *session.Session, config Config) *Executor {
	return &Executor{
		session: s, config: config, turn: make(chan struct{}, 1), unloaded: map[int]string{},
		sites: sites{base: config.BaseURL, servePlayground: config.Playground},
	}
}

// Session is the session that steps run on.
func (x *Executor) Session() *session.Session { return x.session }

// BaseURL is that of the executor's [Config].
func (x *Executor) BaseURL() string { return x.sites.base }

// Secrets are those that the executor has met. Results are masked already; this is for what is read from the session itself.
func (x *Executor) Secrets() *secret.Store { return &x.secrets }

// Scrub replaces the secrets in a text by their $NAME.
func (x *Executor) Scrub(text string) string { return x.secrets.Text(text) }

// Gate adds a check of each call by an agent. It may block to hold the call, and
// the user can act meanwhile; an error refuses it.
func (x *Executor) Gate(gate func(context.Context, Request) error) { x.gates.add(gate) }

// OnStart adds a hook that runs when a step gets its turn.
func (x *Executor) OnStart(hook func(context.Context, Request)) { x.starts.add(hook) }

// OnTarget adds a hook that runs for each target, before the step acts on it.
func (x *Executor) OnTarget(hook func(context.Context, Aim)) { x.aims.add(hook) }

// OnResult adds an observer of every result, refusals and syntax errors included.
// It runs before the next step starts, and its context is never cancelled.
func (x *Executor) OnResult(observer func(context.Context, *Result)) { x.observers.add(observer) }

// hooks is a list that may grow while it is being run.
type hooks[F any] struct {
	mu    sync.Mutex
	funcs []F
}

func (h *hooks[F]) add(f F) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.funcs = append(h.funcs, f)
}

func (h *hooks[F]) all() []F {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clip(h.funcs)
}

// AwaitDownloads waits for the downloads in progress. It returns how each has
// ended since the last step; one that has not in time is a problem.
func (a *Actor) AwaitDownloads(ctx context.Context) ([]page.Event, error) {
	x := a.x
	unfinished, err := x.session.AwaitDownloads(ctx)
	if err != nil {
		return nil, ctx.Err()
	}
	x.turn <- struct{}{}
	events, _ := x.session.Events(x.cursor)
	<-x.turn
	events = slices.DeleteFunc(events, func(e page.Event) bool { return e.Kind != page.EventDownload })
	for _, name := range unfinished {
		text := fmt.Sprintf("the download of %s had not ended %s after the last step, and was not saved; raise --load-timeout to wait longer",
			name, x.session.Options().LoadTimeout)
		events = append(events, page.Event{Kind: page.EventDownload, Text: text, Problem: true})
	}
	return mapped(events, x.secrets.Event), nil
}

// Version is dowser's, which is what the Go tool stamped on the binary: a tag, or a date and a commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}
