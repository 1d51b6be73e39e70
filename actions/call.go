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
	c.result = &Result{Actor: a.Name, Started: time.Now(), Settling: page.Settling{Settled: true}, nameStep: a.NameStep}
	c.masker = &masker{secrets: &a.x.secrets, agent: a.agent, result: c.result, seen: c.seen, dialog: c.memory.views[c.memory.home].dialog}
	return c
}

// dispatch runs the step, which may have been built in code and so never checked.
func (c *call) dispatch(ctx context.Context) error {
	c.tab = c.x.session.Current()
	switch _, fits := c.source.Form(); {
	case c.source.Args == nil:
		return page.Errorf(page.InvalidStep, "the step is empty")
	case c.verb.Tool:
		return c.verb.run(ctx, c)
	case c.actor.agent:
		return page.Errorf(page.Forbidden, "%s is a step for the user", c.verb.Name).Advise("an agent calls tools")
	case !fits:
		return page.Errorf(page.InvalidStep, "the arguments do not fit").Advise("write %s", c.verb.Usage()[0])
	}
	c.begin(c.source)
	return c.verb.run(ctx, c)
}

// perform runs a plain step as part of a tool call.
func (c *call) perform(ctx context.Context, args Args) error {
	c.begin(Step{Args: args})
	return args.row().run(ctx, c)
}

// begin makes step the one that targets, texts and the message belong to.
func (c *call) begin(step Step) {
	c.step = step
	c.result.Plain = append(c.result.Plain, step)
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
func (c *call) attach(name string, value any) {
	if c.result.Fields == nil {
		c.result.Fields = map[string]any{}
	}
	c.result.Fields[name] = value
}

// shown spells the step's texts out for a message, secrets by name. field is the element that they are for, if any.
func (c *call) shown(field *page.Element) string { return c.masker.spell(c.step, field) }

// request describes the step before it runs, when only the actor's list can say what its target is.
func (c *call) request() Request {
	target := c.chosenRow()
	safe := c.masker.step(c.source, target)
	if target != nil {
		target = &c.x.secrets.Rows(*target)[0]
	}
	return Request{Actor: c.actor.Name, Agent: c.actor.agent, Step: safe.echo(), Source: safe, Element: target}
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

func mapped[T any](values []T, change func(T) T) []T {
	values = slices.Clone(values)
	for i := range values {
		values[i] = change(values[i])
	}
	return values
}
