package actions

import (
	"context"
	"strings"
	"time"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// Secrets are those that the executor has met. Results are masked already; this is for what is read from the session itself.
func (x *Executor) Secrets() *secret.Store { return &x.secrets }

// Scrub replaces the secrets in a text by their $NAME.
func (x *Executor) Scrub(text string) string { return x.secrets.Text(text) }

// beforeTyping tells the store if the text that is about to be typed into a field is a secret.
func (m *masker) beforeTyping(ctx context.Context, tab *session.Tab, text Text, value string, field page.Element) {
	if text = m.text(text, secretIfTyped, &field); text.Secret && field.Takes == page.TakesText {
		m.typed, m.typedInto = text.Value, field
		m.secrets.Entering(text.Value, value, tab.Reader.FieldContents(ctx, field))
	}
}

// watch tells the store what the page has made of its secrets, and of those that no step typed.
func (m *masker) watch(ctx context.Context, tab *session.Tab, step Step, before *page.Snapshot) {
	const linger, mostFields = 2 * time.Second, 10
	s, after, read := m.secrets, m.result.Page, map[page.Ref]bool{}
	readField := func(name string, e page.Element) {
		for _, field := range tab.Reader.FieldContents(ctx, e) {
			read[field.Ref] = true
			s.Holds(name, field)
		}
	}
	if m.typed != "" {
		s.EndTyping(linger)
		if after.Blocked == nil {
			readField(m.typed, m.typedInto)
		}
	}
	for _, e := range after.Elements {
		if e.States.Has(page.Secret) && e.Value != "" && !read[e.Ref] && len(read) < mostFields {
			readField("", e)
		}
	}
	// What plain typing brings up is that text, even if a weak secret is the same.
	if m.typed != "" || !step.Is[*Type]() {
		s.Watch(m.typed, before, after)
	}
}

// scrubResult masks what the result has taken from the page, but for its list and its diff.
func (m *masker) scrubResult() {
	r, s, own := m.result, m.secrets, strings.NewReplacer(m.hidden...)
	if r.Error = s.Error(r.Error); r.Error != nil {
		r.Error.Message = own.Replace(r.Error.Message)
	}
	r.Message, r.Details = own.Replace(s.Text(r.Message)), s.Lines(r.Details)
	r.Targets, r.Found = s.Rows(r.Targets...), s.Rows(r.Found)[0]
	r.Events = mapped(r.Events, s.Event)
	r.Settling.Pending = mapped(s.Lines(r.Settling.Pending), secret.Redact)
	for name, field := range r.Fields {
		r.Fields[name] = s.Value(field)
	}
}
