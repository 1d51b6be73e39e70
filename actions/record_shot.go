package actions

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

// SecretBoxes finds where a screenshot of a tab would show secrets: the fields
// that hold one, and the text that repeats one. It fails if it cannot be sure.
func (x *Executor) SecretBoxes(ctx context.Context, tab *session.Tab) ([]page.Rect, error) {
	list := tab.List(ctx, false)
	if list.Blocked != nil {
		return nil, list.Blocked
	}
	// The list lacks what is behind a modal dialog, and a query stops at its limit.
	fields, err := queryVisible(ctx, tab, "input, textarea")
	if err != nil {
		return nil, err
	}
	shown := slices.DeleteFunc(slices.Concat(list.Elements, fields), func(e page.Element) bool {
		return e.Value == "" || !e.States.Has(page.Secret) && x.Scrub(e.Value) == e.Value
	})
	if pattern := x.secrets.scrubber().pattern(); pattern != "" {
		texts, err := queryVisible(ctx, tab, (&selector.Selector{Parts: []selector.Part{
			{Kind: selector.KindText, Text: &selector.Pattern{Mode: selector.Regexp, Text: pattern}},
		}}).Locator())
		if err != nil {
			return nil, err
		}
		if shown = append(shown, texts...); len(texts) >= session.MaxMatches {
			return nil, page.Errorf(page.Ambiguous, "the page shows a secret in too many places")
		}
	}
	boxes := make([]page.Rect, len(shown))
	for i, e := range shown {
		detail, err := tab.Detail(ctx, e)
		if err != nil {
			return nil, err
		}
		boxes[i] = detail.Box
	}
	return boxes, nil
}

func queryVisible(ctx context.Context, tab *session.Tab, text string) ([]page.Element, error) {
	parsed, err := selector.Parse(text)
	if err != nil {
		return nil, err
	}
	found, err := tab.Query(ctx, parsed)
	return slices.DeleteFunc(found, func(e page.Element) bool { return e.States.Has(page.Hidden) }), err
}

// pattern is a JavaScript regular expression for the text that s would scrub.
func (s scrubber) pattern() string {
	alternatives := make([]string, len(s))
	for i, secret := range s {
		if alternatives[i] = regexp.QuoteMeta(secret.text); len(secret.text) < minDistinct {
			// A short code is in many a longer number by chance.
			alternatives[i] = `(?<!\d)` + alternatives[i] + `(?!\d)`
		}
	}
	return strings.Join(alternatives, "|")
}
