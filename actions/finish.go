package actions

import (
	"cmp"
	"context"
	"time"

	"dowser/session/page"
)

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
	c.x.report(ctx, r)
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
