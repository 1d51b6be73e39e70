package actions

import (
	"context"
	"strings"
	"time"

	"dowser/actions/secret"
	"dowser/session/page"
)

// Secrets are those that the executor has met. Results are masked already; this is for what is read from the session itself.
func (x *Executor) Secrets() *secret.Store { return &x.secrets }

// Scrub replaces the secrets in a text by their $NAME.
func (x *Executor) Scrub(text string) string { return x.secrets.Text(text) }

// beforeTyping tells the store of a secret that the step is about to type into its target.
func (c *call) beforeTyping(ctx context.Context, target page.Element) {
	if target.Takes == page.TakesNothing {
		target = c.lastList().Number(c.tab.Finder.FieldOf(ctx, target))
		c.field = &target
	}
	text := c.mask(c.step, &target).Texts[0]
	if value, err := c.value(c.step.Texts[0]); err == nil && text.Secret && target.Takes == page.TakesText {
		c.typed, c.typedInto = text.Value, target
		c.x.secrets.Entering(text.Value, value, c.tab.Reader.FieldContents(ctx, target))
	}
}

// watchSecrets tells the store what the page has made of its secrets, and of those that no step typed.
func (c *call) watchSecrets(ctx context.Context, before, after *page.Snapshot) {
	const linger, mostFields = 2 * time.Second, 10
	s, read := &c.x.secrets, map[page.Ref]bool{}
	readField := func(name string, e page.Element) {
		for _, field := range c.x.session.Current().Reader.FieldContents(ctx, e) {
			read[field.Ref] = true
			s.Holds(name, field)
		}
	}
	if c.typed != "" {
		s.EndTyping(linger)
		if after.Blocked == nil {
			readField(c.typed, c.typedInto)
		}
	}
	for _, e := range after.Elements {
		if e.States.Has(page.Secret) && e.Value != "" && !read[e.Ref] && len(read) < mostFields {
			readField("", e)
		}
	}
	// What plain typing brings up is that text, even if a weak secret is the same.
	if c.typed != "" || c.step.Verb != "type" {
		s.Watch(c.typed, before, after)
	}
}

// scrubResult masks what the result has taken from the page, but for its list and its diff.
func (c *call) scrubResult() {
	r, s, own := c.result, &c.x.secrets, strings.NewReplacer(c.hidden...)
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
