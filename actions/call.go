package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"dowser/session"
	"dowser/session/page"
)

// call is one run of a step. A verb's run function works through it. It owns the
// result until that is reported, and belongs to the goroutine that runs the step.
type call struct {
	x      *Executor
	actor  *Actor
	result *Result
	// source is what was asked, and verb its row; step is the plain step that is being run for it.
	source, step Step
	verb         Verb
	tab          *session.Tab
	hasTurn      bool
	// memory is what the actor had been shown when it asked. A step that waits
	// for its turn must not take its numbers from a list that came meanwhile.
	memory memory
	masker *masker

	// listAll asks for text and containers in the result's list.
	listAll bool
	listed  *page.Snapshot
	// waited is how much of the timeout went on finding the next action's element.
	waited  time.Duration
	caveats []string
	// retrying is set while a target is being found anew, and its caveats are known.
	retrying bool
}

func (a *Actor) newCall(step Step) *call {
	c := &call{x: a.x, actor: a, verb: step.Verb(), source: step, tab: a.x.session.Current(), memory: a.memory()}
	c.result = &Result{Actor: a.Name, Started: time.Now(), Fields: map[string]any{}, Settling: page.Settling{Settled: true}, nameStep: a.NameStep}
	c.masker = &masker{secrets: &a.x.secrets, agent: a.agent, result: c.result, seen: c.seen, dialog: c.memory.views[c.memory.home].dialog}
	return c
}

// dispatch runs the step, which may have been built in code and so never checked.
func (c *call) dispatch(ctx context.Context) error {
	c.tab = c.x.session.Current()
	switch {
	case c.source.Args == nil:
		return page.Errorf(page.InvalidStep, "the step is empty")
	case c.verb.Tool:
		return c.verb.run(ctx, c)
	case c.actor.agent:
		return page.Errorf(page.Forbidden, "%s is a step for the user", c.verb.Name).Advise("an agent calls tools")
	case !slices.ContainsFunc(c.verb.Forms, Form.fits):
		return page.Errorf(page.InvalidStep, "the arguments do not fit").Advise("write %s", c.verb.Usage()[0])
	}
	return c.perform(ctx, c.source.Args)
}

// perform runs a plain step, for itself or as part of a tool call.
func (c *call) perform(ctx context.Context, args Args) error {
	c.begin(args)
	verb := args.row()
	if err := c.masker.checkSecrets(c.step.Texts()...); err != nil && !verb.Remark { // which only prints the name
		return err
	}
	return verb.run(ctx, c)
}

// begin makes a plain step the one that targets, texts and the message belong to.
func (c *call) begin(args Args) {
	c.step = Step{Args: args}
	c.result.Plain = append(c.result.Plain, c.step)
	c.result.Targets, c.result.Message = nil, ""
}

// list returns the list that the result will carry, unless the step acts again.
func (c *call) list(ctx context.Context) *page.Snapshot {
	if c.listed == nil {
		c.listed = c.x.session.Current().Reader.List(ctx, c.listAll)
	}
	return c.listed
}

// seen is what the actor had been shown of the step's tab. Its list may be nil.
func (c *call) seen() view { return c.memory.views[c.tab.Number()] }

// say sets the result's message.
func (c *call) say(format string, args ...any) { c.result.Message = fmt.Sprintf(format, args...) }

// detail adds a line below the message.
func (c *call) detail(format string, args ...any) {
	c.result.Details = append(c.result.Details, fmt.Sprintf(format, args...))
}

// attach adds a field to the result's JSON.
func (c *call) attach(name string, value any) { c.result.Fields[name] = value }

// shown spells the step's texts out for a message, secrets by name. field is the element that they are for, if any.
func (c *call) shown(field *page.Element) string { return c.masker.spell(c.step, field) }

// request describes the step before it runs, when only the actor's list can say what its target is.
func (c *call) request() Request {
	target := c.chosenRow()
	safe := c.masker.step(c.source, target)
	if target != nil {
		target = &c.x.secrets.Rows(*target)[0]
	}
	return Request{Agent: c.actor.agent, Step: safe.echo(), Source: safe, Element: target}
}

// chosenRow is the row that the step's first target means, if that is known without asking the page.
func (c *call) chosenRow() *page.Element {
	targets, tab := c.source.Targets(), c.memory.home
	if c.verb.tab.given() {
		tab = orZero(c.verb.tab.citationID)
	}
	if len(targets) == 0 || targets[0].Selector != "" {
		return nil
	}
	if row, listed := numbered(c.memory.views[tab].list, targets[0].Index); listed && targets[0].Element == nil {
		return &row
	}
	return targets[0].Element
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

// mapped returns what change makes of each value, or nil if there is none.
func mapped[T, U any](values []T, change func(T) U) []U {
	changed := slices.Grow([]U(nil), len(values))
	for _, value := range values {
		changed = append(changed, change(value))
	}
	return changed
}

// act does something to the page and waits for the work that it causes. The
// message is what the result says once the input has been delivered.
func (c *call) act(ctx context.Context, message string, action func(context.Context) error) error {
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return "", action(ctx) })
}

// actRemarking is act for an action that has something to add to the message.
func (c *call) actRemarking(ctx context.Context, message string, action func(context.Context) (remark string, err error)) error {
	c.result.Message = message // which the action may reword
	remark, err := action(c.remaining(ctx))
	settling, settleErr := c.x.session.Settle(ctx)
	c.listed, c.waited = nil, 0
	if err != nil {
		return err
	}
	c.noteLoad(settleErr)
	if settleErr != nil && len(c.result.Targets) > 0 {
		settleErr = after(c.result.Message, settleErr)
	}
	if c.result.Settling = settling; remark != "" {
		c.result.Message += "; " + remark
	}
	return settleErr
}

// after makes a failure say what had been done by then.
func after(done string, err error) error {
	return page.AsError(err).After(done + ", but then")
}

// remaining takes the wait for a selector off the wait for obstacles, so that
// both fit in one timeout. An element that came late still gets a moment.
func (c *call) remaining(ctx context.Context) context.Context {
	const moment = 500 * time.Millisecond
	if c.waited < moment {
		return ctx
	}
	timeout := c.timeout(ctx)
	return withTimeout(ctx, max(timeout-c.waited, min(timeout, moment)))
}

// timeout is how long the actions under ctx wait for an element.
func (c *call) timeout(ctx context.Context) time.Duration {
	if given := session.ActionOptionsOf(ctx).Timeout; given != nil {
		return *given
	}
	return c.x.session.Options().Timeout
}

// withTimeout sets how long the actions under ctx wait for an element.
func withTimeout(ctx context.Context, timeout time.Duration) context.Context {
	options := session.ActionOptionsOf(ctx)
	options.Timeout = &timeout
	return session.WithActionOptions(ctx, options)
}

// finish completes the result with the page as it now is, and reports it.
func (c *call) finish(ctx context.Context, err error) *Result {
	// Over MCP hover_action returns no list, and a cancelled call returns nothing,
	// so the agent's numbers must go on meaning what they did.
	shown := !c.actor.agent || !c.verb.NoList && ctx.Err() == nil
	if ctx.Err() != nil {
		c.listed = nil
	}
	ctx = context.WithoutCancel(ctx)
	r := c.result
	r.Tab, r.Page = c.tab.Number(), c.actor.permittedPage(c.list(ctx))
	seen := c.actor.view(r.Page.Tab)
	numbering, before := seen.list, seen.list
	if shown {
		numbering = r.Page
		c.actor.Shown(r.Page)
		c.actor.forgetClosed(c.x.session.Tabs())
	} else {
		before = cmp.Or(seen.unlisted, before)
		c.actor.notShown(r.Page, r.Tab)
	}
	if c.hasTurn {
		c.masker.watch(ctx, c.x.session.Current(), c.step, before)
		r.Events, c.x.cursor = c.x.session.Events(c.x.cursor)
		r.Events = c.permittedEvents(r.Events)
	}
	if err != nil {
		r.Error, r.Message = page.AsError(err).For(page.Audience{List: numbering, Name: r.nameStep}), ""
		if r.Error.Line == 0 {
			r.Error.Line = c.source.Line
		}
		if c.verb.NoList {
			r.Message = ErrorSentence(r.Error)
		}
	}
	if warning := c.source.MistakeWarning(); warning != "" && r.OK() {
		r.Message += "; " + warning
	} else if warning != "" {
		r.Error.Message += "; " + warning
	}
	if c.verb.Tool {
		r.Details = append(r.Details, c.actor.view(r.Page.Tab).unblockingAdvice(r.Page)...)
	}
	c.masker.maskSteps(c.source)
	// The lists are masked whole, since a secret may be spread over rows of which only some have changed.
	r.Page = c.x.secrets.Page(r.Page)
	c.compare(c.x.secrets.Page(before))
	c.masker.scrubResult()
	r.Duration = time.Since(r.Started)
	c.x.reporting.Lock()
	defer c.x.reporting.Unlock()
	for _, observe := range c.x.observers.all() {
		observe(ctx, r)
	}
	return r
}

// compare finds what the step has changed. Rows that have come on screen count, unless dowser scrolled them there.
func (c *call) compare(before *page.Snapshot) {
	r := c.result
	r.Diff, r.compared = page.Compare(before, r.Page), before != nil
	switch {
	case c.step.Is[*Hover]() && !r.Settling.Redrawn:
		r.Diff.Added = append(r.Diff.Added, page.Arrivals(before, r.Page)...)
	case c.step.Is[*Hover](), !r.Settling.Redrawn && len(r.Targets) > 0 && r.OK():
		r.Diff.Changed = append(r.Diff.Changed, page.Arrivals(before, r.Page)...)
	}
}
