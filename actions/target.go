package actions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
)

// target finds one of the step's targets.
func (c *call) target(ctx context.Context, t *Target) (page.Element, error) {
	return c.resolve(ctx, t, query.Want{})
}

// resolve is target with a say in which of a selector's matches will do.
func (c *call) resolve(ctx context.Context, t *Target, want query.Want) (page.Element, error) {
	e, _, err := c.find(ctx, *t, want)
	if err == nil {
		c.aim(ctx, t, e)
	}
	return e, err
}

// aim notes the element that one of the step's targets came to, and tells the hooks.
func (c *call) aim(ctx context.Context, t *Target, e page.Element) {
	slot := slices.Index(c.step.Targets(), t)
	c.result.Targets = append(slices.Clip(c.result.Targets[:min(slot, len(c.result.Targets))]), e)
	for _, hook := range c.x.aims.all() {
		step := c.masker.step(c.step, cmp.Or(c.masker.field, &c.result.Targets[0]))
		hook(ctx, Aim{Actor: c.actor.Name, Step: step, Tab: c.tab, Slot: slot, Element: e})
	}
}

// find turns a target into an element, and counts a selector's other matches.
// A number or a pinned row costs no call to the page: the action checks that it
// is not stale.
func (c *call) find(ctx context.Context, t Target, want query.Want) (e page.Element, others int, err error) {
	seen := c.seen().list
	switch {
	case t.Element != nil:
		return c.x.secrets.Restore(*t.Element), 0, nil
	case t.Selector == "":
		if seen != nil && c.memory.last != c.tab.Number() && !c.verb.tab.given() {
			return e, 0, page.Errorf(page.Stale, "%d is a number in the list of tab %d, and tab %d has taken its place",
				t.Index, c.memory.last, c.tab.Number()).
				Advise("choose again from the new list")
		}
		if e, listed := numbered(seen, t.Index); listed {
			return c.x.secrets.Restore(e), 0, nil
		}
		return e, 0, c.badIndex(ctx, seen, t.Index)
	}
	parsed, err := selector.Parse(t.Selector)
	if err != nil {
		return e, 0, err
	}
	started := time.Now()
	e, others, err = c.tab.Finder.Resolve(ctx, parsed, want)
	c.waited = time.Since(started)
	if err == nil && !c.verb.Passive && !c.retrying {
		c.noteCaveats(ctx, parsed)
	}
	return seen.Number(e), others, err
}

// retryStale runs an attempt that finds a target and points at it. If the
// page replaces a selector's match before it is reached, the selector is tried
// again. A pointer action that is stale has pressed nothing, so none is done twice.
func (c *call) retryStale(ctx context.Context, t *Target, attempt func(context.Context) error) error {
	deadline := time.Now().Add(c.timeout(ctx))
	for c.retrying = false; ; c.retrying = true {
		err := attempt(withTimeout(ctx, max(time.Until(deadline), 0)))
		if !page.IsKind(err, page.Stale) || t.Selector == "" || time.Now().After(deadline) {
			return err
		}
	}
}

// noteCaveats keeps a step that succeeds from hiding why another tool's would fail.
func (c *call) noteCaveats(ctx context.Context, parsed *selector.Selector) {
	// What keeps this from being worked out will also stop the action, which says so.
	stops, _ := c.tab.Finder.Caveats(ctx, parsed)
	for _, stop := range stops {
		c.caveats = append(c.caveats, stop.String())
		c.attach("caveats", c.caveats)
		c.detail("%s", stop)
	}
}

func numbered(list *page.Snapshot, index int) (page.Element, bool) {
	if list == nil || index < 0 || index >= len(list.Elements) {
		return page.Element{}, false
	}
	return list.Elements[index], true
}

func (c *call) badIndex(ctx context.Context, seen *page.Snapshot, index int) error {
	switch blocked := c.list(ctx).Blocked; {
	case blocked != nil:
		return blocked
	case seen == nil:
		return page.Errorf(page.InvalidIndex, "there is no element %d: tab %d had not been listed yet", index, c.tab.Number()).
			Advise("choose from the list that comes with this")
	case len(seen.Elements) == 0:
		return page.Errorf(page.InvalidIndex, "there is no element %d: the list is empty", index)
	}
	return page.Errorf(page.InvalidIndex, "there is no element %d: the valid range is 0 to %d", index, len(seen.Elements)-1)
}
