package actions

import (
	"context"
	"slices"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

// Redact is [secret.Redact].
func Redact(text string) string { return secret.Redact(text) }

// RedactURLs is [secret.RedactURLs].
func RedactURLs(text string) string { return secret.RedactURLs(text) }

func queryVisible(ctx context.Context, tab *session.Tab, text string) ([]page.Element, error) {
	parsed, err := selector.Parse(text)
	if err != nil {
		return nil, err
	}
	found, err := tab.Query(ctx, parsed)
	return slices.DeleteFunc(found, func(e page.Element) bool { return e.States.Has(page.Hidden) }), err
}
