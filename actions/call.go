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

// call is one run of a step. A verb's run function works through it.
type call struct {
	x      *Executor
	actor  *Actor
	verb   Verb
	result *Result
	// source is what was asked; step is the plain step that is being run for it.
	source, step Step
	tab          *session.Tab
	hasTurn      bool
	// seen, last and home are what the actor had been shown when it asked. A step that
	// waits for its turn must not take its numbers from a list that came meanwhile.
	seen       map[int]view
	last, home int

	// listAll asks for text and containers in the result's list.
	listAll bool
	listed  *page.Snapshot
	// waited is how much of the timeout went on finding the next action's element.
	waited  time.Duration
	caveats []string
	// again is set while a target is being found anew, and its caveats are known.
	again bool
	// field takes the step's text, if the target is only its label or a wrapper.
	field *page.Element
	// dialog is the one that the step's text would answer.
	dialog *page.Dialog
	// taken is set if the target is held to take the step's text, even if it is no field.
	taken bool
	// typed names the secret that the step types, and typedInto is its field.
	typed     string
	typedInto page.Element
	// hidden are the step's secret texts in quotes, each followed by what stands for it.
	hidden []string
}

func (a *Actor) newCall(step Step) *call {
	verb, _ := Lookup(step.Verb)
	c := &call{x: a.x, actor: a, verb: verb, source: step, tab: a.x.session.Current()}
	c.seen, c.last, c.home = a.memory()
	c.dialog = c.seen[c.home].dialog
	c.result = &Result{Actor: a.Name, Started: time.Now(), Settling: page.Settling{Settled: true}}
	return c
}

// dispatch runs the step, which may have been built in code and so never checked.
func (c *call) dispatch(ctx context.Context) error {
	c.tab = c.x.session.Current()
	switch {
	case c.verb.Name == "":
		return unknownVerb(c.source.Verb, 0)
	case c.verb.Tool:
		if missing := c.source.missingArgument(c.verb); missing != "" {
			return badArgument(0, "%s needs %s", c.verb.Name, missing)
		}
		return c.verb.run(ctx, c)
	case c.actor.agent:
		return page.Errorf(page.Forbidden, "%s is a step for the user", c.verb.Name).Advise("an agent calls tools")
	}
	return c.perform(ctx, c.source)
}

// perform runs a plain step, for itself or as part of a tool call.
func (c *call) perform(ctx context.Context, step Step) error {
	verb, _ := Lookup(step.Verb)
	if _, fits := step.form(verb); !fits {
		return page.Errorf(page.InvalidStep, "the arguments do not fit; write %s", verb.Usage()[0])
	}
	c.begin(step)
	return verb.run(ctx, c)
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

// lastList is the list of the step's tab that the actor had been shown. It may be nil.
func (c *call) lastList() *page.Snapshot { return c.seen[c.tab.Number()].list }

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

// target finds the step's target in the given slot.
func (c *call) target(ctx context.Context, slot int) (page.Element, error) {
	return c.resolve(ctx, slot, session.Want{})
}

// resolve is target with a say in which of a selector's matches will do.
func (c *call) resolve(ctx context.Context, slot int, want session.Want) (page.Element, error) {
	e, _, err := c.find(ctx, c.step.Targets[slot], want)
	if err == nil {
		c.aim(ctx, slot, e)
	}
	return e, err
}

// aim notes the element that a target came to, and tells the hooks.
func (c *call) aim(ctx context.Context, slot int, e page.Element) {
	c.result.Targets = append(slices.Clip(c.result.Targets[:min(slot, len(c.result.Targets))]), e)
	if c.step.Verb == "type" {
		c.beforeTyping(ctx, e)
	}
	for _, hook := range c.x.aims.all() {
		hook(ctx, Aim{Actor: c.actor.Name, Step: c.mask(c.step, cmp.Or(c.field, &c.result.Targets[0])), Tab: c.tab, Slot: slot, Element: e})
	}
}
