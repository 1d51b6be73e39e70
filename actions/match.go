package actions

import (
	"context"
	"fmt"
	"regexp"

	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
)

// printedMatches is how many matches the text output of `match` spells out. Its JSON has more.
const printedMatches = 20

// Match explains a selector.
type Match struct{ Selector Target }

func (a *Match) row() Verb {
	return Verb{
		Name: "match", Summary: "show what a selector matches, and whether a click would reach it", Passive: true,
		Forms: takes(bind("SELECTOR", SelectorParam, &a.Selector)), run: a.run,
	}
}

// run succeeds with no match too: that is an answer, and `expect` is the step that asserts.
func (a *Match) run(ctx context.Context, c *call) error {
	texts := CallSelectors(a.Selector.Selector)
	if texts == nil {
		texts = []string{a.Selector.Selector}
	}
	// The list comes first, because which elements are controls is known from it.
	list := c.list(ctx)
	for i, text := range texts {
		sel, err := selector.Parse(text)
		if err != nil {
			return err
		}
		m, err := c.tab.Finder.Match(ctx, sel)
		if err != nil {
			return err
		}
		m.Number(list)
		headline := fmt.Sprintf("%s for %s (%s)", countMatches(m.Total, m.Total-m.Visible), page.Clean(sel.String()), m.Dialect)
		if i == 0 {
			c.say("%s", headline)
			attachMatching(c, m)
		} else {
			c.detail("secondary_selector: %s", headline)
			c.attach("secondary", m)
		}
		describeMatching(c, m)
	}
	return nil
}

// callLog finds the locator in one of Playwright's errors, also if a prompt has joined its lines.
var callLog = regexp.MustCompile(`(?s)Call log:.*?waiting for (.+?\))(?: to be \w+)?(?:\s*\n|\s+- |\s*$)`)

// CallSelectors returns the selectors of a pasted hover_action call or Playwright error, or nil for any other text.
func CallSelectors(text string) []string {
	if found := callLog.FindStringSubmatch(text); found != nil {
		return found[1:]
	}
	if hoverActionPattern.MatchString(text) {
		if step, _ := Parse(text); step.Is[*hoverAction]() {
			return mapped(step.Texts(), func(text *Text) string { return text.Value })
		}
	}
	return nil
}

func attachMatching(c *call, m *query.Matching) {
	c.attach("dialect", m.Dialect)
	c.attach("total", m.Total)
	c.attach("matches", m.Matches)
	if len(m.Stops) > 0 {
		c.attach("stops", m.Stops)
	}
	if m.Partial != nil {
		c.attach("partial", m.Partial)
	}
	if len(m.Near) > 0 {
		c.attach("near", m.Near)
	}
}

func describeMatching(c *call, m *query.Matching) {
	printed := m.Matches[:min(len(m.Matches), printedMatches)]
	for _, match := range printed {
		mark := "✗"
		if match.Reachable {
			mark = "✓"
		}
		c.detail("%s %s <%s>: %s", mark, match.Element, match.Tag, match.Verdict)
	}
	if more := m.Total - len(printed); more > 0 {
		c.detail("and %d more", more)
	}
	if m.Partial != nil {
		c.detail("longest part that matches: %s (%s)", m.Partial.Selector, countMatches(m.Partial.Total, 0))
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
	for _, stop := range m.Stops {
		c.detail("%s", stop)
	}
}

func countMatches(total, hidden int) string {
	count := page.CountAs(total, "match", "matches")
	if total == 0 {
		count = "No match"
	}
	if hidden > 0 {
		count += fmt.Sprintf(", %d hidden,", hidden)
	}
	return count
}

// Selectors suggests selectors for an element.
type Selectors struct{ Target Target }

func (a *Selectors) row() Verb {
	return Verb{
		Name: "selectors", Summary: "rank the selectors that find this element alone", Passive: true,
		Forms: takes(target(&a.Target)), run: a.run,
	}
}

func (a *Selectors) run(ctx context.Context, c *call) error {
	e, err := c.resolve(ctx, &a.Target, query.Want{Hidden: true})
	if err != nil {
		return err
	}
	ranked, err := c.tab.Finder.Selectors(ctx, e)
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
