package actions

import (
	"context"
	"fmt"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

// printedMatches is how many matches the text output of `match` spells out. Its JSON has more.
const printedMatches = 20

func labVerbs() []Verb {
	return []Verb{
		{
			Name: "match", Summary: "show what a selector matches, and whether a click would reach it",
			Forms: takes(param("SELECTOR", SelectorParam)), Passive: true, run: runMatch,
		},
		{
			Name: "selectors", Summary: "rank the selectors that find this element alone",
			Forms: takes(target()), Passive: true, run: runSelectors,
		},
	}
}

// runMatch succeeds with no match too: that is an answer, and `expect` is the step that asserts.
func runMatch(ctx context.Context, c *call) error {
	sel, err := selector.Parse(c.step.Targets[0].Selector)
	if err != nil {
		return err
	}
	// The list comes first, because which elements are controls is known from it.
	list := c.list(ctx)
	m, err := c.tab.Match(ctx, sel)
	if err != nil {
		return err
	}
	m.Number(list)
	c.attach("dialect", m.Dialect)
	c.attach("total", m.Total)
	c.attach("matches", m.Matches)
	c.say("%s for %s (%s)", countMatches(m.Total, m.Total-m.Visible), page.Clean(sel.String()), m.Dialect)

	printed := m.Matches[:min(len(m.Matches), printedMatches)]
	for _, match := range printed {
		c.detail("%s", describeMatch(match))
	}
	if more := m.Total - len(printed); more > 0 {
		c.detail("and %d more", more)
	}
	reportMiss(c, m)
	if len(m.Stops) > 0 {
		c.attach("stops", m.Stops)
	}
	for _, stop := range m.Stops {
		c.detail("%s", stop)
	}
	return nil
}

func countMatches(total, hidden int) string {
	count := fmt.Sprintf("%d matches", total)
	switch total {
	case 0:
		count = "No match"
	case 1:
		count = "1 match"
	}
	if hidden > 0 {
		count += fmt.Sprintf(", %d hidden,", hidden)
	}
	return count
}

func describeMatch(match session.Match) string {
	mark := "✗"
	if match.Reachable {
		mark = "✓"
	}
	return fmt.Sprintf("%s %s <%s>: %s", mark, match.Element, match.Tag, match.Verdict)
}

func reportMiss(c *call, m *session.Matching) {
	if m.Partial != nil {
		c.attach("partial", m.Partial)
		c.detail("longest part that matches: %s (%s)", m.Partial.Selector, countMatches(m.Partial.Total, 0))
	}
	if len(m.Near) > 0 {
		c.attach("near", m.Near)
	}
	for _, near := range m.Near {
		c.detail("near miss: %s <%s>: %s", near.Element, near.Tag, near.Reason)
		if !near.Reachable {
			c.detail("  it is %s", near.Verdict)
		}
		if near.Try != "" {
			c.detail("  try %s", near.Try)
		}
	}
}

func runSelectors(ctx context.Context, c *call) error {
	e, err := c.resolve(ctx, 0, session.Want{Hidden: true})
	if err != nil {
		return err
	}
	ranked, err := c.tab.Selectors(ctx, e)
	if err != nil {
		return err
	}
	c.attach("selectors", ranked)
	c.say("Selectors that match %s alone, the best first", e)
	for _, r := range ranked {
		c.detail("%-15s  %s", r.Basis, r.Selector)
	}
	return nil
}
