package actions

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"dowser/session/page"
)

// finish completes the result with the page as it now is, and reports it.
func (c *call) finish(ctx context.Context, err error) *Result {
	// Over MCP hover_action returns no list, and a cancelled call returns nothing,
	// so the agent's numbers must go on meaning what they did.
	shown := !c.actor.agent || c.verb.Name != HoverAction && ctx.Err() == nil
	if ctx.Err() != nil {
		c.listed = nil
	}
	ctx = context.WithoutCancel(ctx)
	r := c.result
	r.Tab, r.Page = c.tab.Number(), c.actor.censor(c.list(ctx))
	seen := c.actor.view(r.Page.Tab)
	numbering, before := seen.list, seen.list
	if shown {
		numbering = r.Page
		c.actor.Shown(r.Page)
		c.actor.forgetClosed(c.x.session.Tabs())
	} else {
		before = cmp.Or(seen.unlisted, before)
		c.actor.pass(r.Page, r.Tab)
	}
	if c.hasTurn {
		c.watchSecrets(ctx, before, r.Page)
		r.Events, c.x.cursor = c.x.session.Events(c.x.cursor)
		r.Events = c.censorEvents(r.Events)
	}
	if err != nil {
		r.Error, r.Message = renumber(*page.AsError(err), numbering), ""
		if r.Error.Line == 0 {
			r.Error.Line = c.source.Line
		}
		if c.actor.agent {
			r.Error.Message = withoutStepAdvice(r.Error.Message)
		}
		if c.verb.Name == HoverAction {
			r.Message = ErrorSentence(r.Error)
		}
	}
	if doubt := c.source.Doubt(); doubt != "" && r.OK() {
		r.Message += "; " + doubt
	} else if doubt != "" {
		r.Error.Message += "; " + doubt
	}
	c.offerAnswers()
	c.maskSteps()
	// The lists are masked whole, since a secret may be spread over rows of which only some have changed.
	r.Page = c.x.secrets.Page(r.Page)
	c.compare(c.x.secrets.Page(before))
	c.scrubResult()
	r.Duration = time.Since(r.Started)
	c.x.report(ctx, r)
	return r
}

// compare finds what the step has changed. Rows that have come on screen count, unless dowser scrolled them there.
func (c *call) compare(before *page.Snapshot) {
	r := c.result
	r.Diff, r.compared = page.Compare(before, r.Page), before != nil
	switch {
	case c.step.Verb == "hover" && !r.Settling.Redrawn:
		r.Diff.Added = append(r.Diff.Added, page.Arrivals(before, r.Page)...)
	case c.step.Verb == "hover", !r.Settling.Redrawn && len(r.Targets) > 0 && r.OK():
		r.Diff.Changed = append(r.Diff.Changed, page.Arrivals(before, r.Page)...)
	}
}

// stepAdvice is the end of a message from the clause in which it advises a step.
var stepAdvice = regexp.MustCompile("(?:; |, or )[^;,\"`]*`[a-z][^\"]*$")

// withoutStepAdvice is for an agent, which can call only tools.
func withoutStepAdvice(message string) string { return stepAdvice.ReplaceAllString(message, "") }

// renumber gives the elements that a failure names, which the session knows
// without numbers, the ones that the actor can use next.
func renumber(failure page.Error, list *page.Snapshot) *page.Error {
	var message strings.Builder
	rest := failure.Message
	number := func(e page.Element, find func(s, sub string) int) page.Element {
		name := e.String()
		if row, listed := list.Find(e.Ref); listed {
			e = row // which also has what tells it from its twins
		}
		if at := find(rest, name); at >= 0 {
			message.WriteString(rest[:at] + e.String())
			rest = rest[at+len(name):]
		}
		return e
	}
	matches := make([]page.Element, len(failure.Matches))
	for i, match := range failure.Matches {
		matches[i] = number(match, strings.Index)
	}
	if failure.Culprit.Ref != (page.Ref{}) {
		failure.Culprit = number(failure.Culprit, strings.LastIndex)
	}
	failure.Matches, failure.Message = matches, message.String()+rest
	return &failure
}
