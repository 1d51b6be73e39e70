package actions

import (
	"context"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// unknownSecret stands for text that never reached a field that could say whether it is a secret.
const unknownSecret = "TEXT"

// masker keeps secrets out of what one call shows and stores. It owns what the call has
// learnt of where its text goes, and belongs to the call's goroutine.
type masker struct {
	secrets *secret.Store
	agent   bool
	result  *Result
	// seen is what the actor had been shown of the tab that the step now acts in.
	seen func() view

	// field takes the step's text, if the target is only its label or a wrapper.
	field *page.Element
	// dialog is the one that the step's text would answer.
	dialog *page.Dialog
	// accepted is set if the target counts as taking the step's text, even if it is no field.
	accepted bool
	// typed names the secret that the step types, and typedInto is its field.
	typed     string
	typedInto page.Element
	// hidden are the step's secret texts in quotes, each followed by what stands for it.
	hidden []string
}

// secretRule returns what asks for a text as a secret: a field, or a stand-in that only has a name. If nothing
// does, unsure says that the text may be one all the same. field is the element that the text is for, if that is known.
type secretRule func(m *masker, text string, field *page.Element) (asker *page.Element, unsure bool)

// checkSecrets refuses a $NAME that cannot be read.
func (m *masker) checkSecrets(texts ...*Text) error {
	for _, text := range texts {
		switch _, set := os.LookupEnv(secret.Prefix + text.Value); {
		case text.Secret && m.agent:
			return page.Errorf(page.Forbidden, "an agent cannot use the user's secrets")
		case text.Secret && !set:
			return page.Errorf(page.InvalidArgument, "%s is a secret, and %s is not set", text, secret.Prefix+text.Value).
				Advise("set it, or put the word in quotes to mean it as it stands")
		}
	}
	return nil
}

// value returns a text as the page is to get it. A secret must have passed checkSecrets.
func (m *masker) value(text Text) string {
	if !text.Secret || m.agent {
		return text.Value
	}
	value := os.Getenv(secret.Prefix + text.Value)
	m.secrets.Add(text.Value, value, m.seen().list)
	return value
}

// maskSteps fills in the result's steps, now that it is known where their text went.
func (m *masker) maskSteps(source Step) {
	r, field := m.result, m.field
	if source.Args == nil {
		r.Step = m.secrets.Text(r.Step)
		return
	}
	m.accepted, m.hidden = r.OK(), nil
	if field == nil && len(r.Targets) > 0 && (r.OK() || r.Error.Kind != page.Stale) {
		field = &r.Targets[0]
	}
	r.Source = m.step(source, field)
	r.Step = r.Source.echo()
	r.Plain = mapped(r.Plain, func(step Step) Step { return m.step(step, field) })
}

// step returns a copy of a step that is safe to show and to store. field is the
// element that its text is for, if that is known.
func (m *masker) step(original Step, field *page.Element) Step {
	step, tool := original.Clone(), original.Verb().Tool
	for _, param := range step.params() {
		for _, text := range valuesOf[Text](param) {
			if param.Kind == URLParam || tool && param.rule == nil {
				*text = m.url(*text)
			} else {
				*text = m.text(*text, param.rule, field)
			}
		}
	}
	for _, t := range step.Targets() {
		selector := m.secrets.Text(t.Selector)
		t.Selector, t.Masked = selector, selector != t.Selector
		if t.Element != nil {
			t.Element = &m.secrets.Rows(*t.Element)[0]
		}
	}
	if step.String() == original.String() {
		step.source = original.source
	}
	return step
}

// hasSecretField reports whether the actor's list has a secret field, in the given state if there is one.
func (m *masker) hasSecretField(state page.States) bool {
	list, want := m.seen().list, page.Secret|state
	return list != nil && slices.ContainsFunc(list.Elements, func(e page.Element) bool { return e.States&want == want })
}

func (m *masker) text(text Text, rule secretRule, field *page.Element) Text {
	if text.Secret && !m.agent {
		return m.hide(os.Getenv(secret.Prefix+text.Value), text)
	}
	if text.Secret || text.Value == "" {
		return text
	}
	var asker *page.Element
	var unsure bool
	if rule != nil {
		asker, unsure = rule(m, text.Value, field)
	}
	if asker != nil {
		return m.hide(text.Value, Text{Value: m.secrets.Adopt(*asker, text.Value, m.seen().list), Secret: true})
	}
	m.secrets.AdoptCards(text.Value)
	if name, known := m.secrets.NameOf(text.Value); known {
		return Text{Value: name, Secret: true}
	}
	if unsure {
		return m.hide(text.Value, Text{Value: unknownSecret, Secret: true})
	}
	return MaskedText(m.secrets, text.Value)
}

func (m *masker) url(text Text) Text {
	if text.Secret {
		return text
	}
	for _, typed := range []string{text.Value, "//" + text.Value} {
		if address, err := url.Parse(typed); err == nil && address.User != nil && !strings.HasPrefix(typed, "//mailto:") {
			if password, _ := address.User.Password(); password != "" {
				m.secrets.Adopt(page.Element{Name: "URL password"}, password, nil)
			}
			break
		}
	}
	return MaskedText(m.secrets, text.Value)
}

// MaskedText masks the secrets that are a part of a text.
func MaskedText(secrets *secret.Store, text string) Text {
	masked := secrets.Text(text)
	return Text{Value: masked, Masked: masked != text}
}

// hide keeps a text of this step out of its own message, however weak a secret it is, and returns what stands for it.
func (m *masker) hide(value string, as Text) Text {
	// A field may be called "password", and its name must not be taken for its content.
	if !slices.ContainsFunc(m.result.Targets, func(e page.Element) bool { return e.Label() == value }) && value != "" {
		m.hidden = append(m.hidden, quote(value), as.String())
	}
	return as
}

// spell writes a step's texts for a message, secrets by name. Masking them
// here, before the page gets them, also keeps them out of what it shows meanwhile.
func (m *masker) spell(step Step, field *page.Element) string {
	m.accepted = true
	return strings.Join(mapped(m.step(step, field).Texts(), func(text *Text) string {
		if text.Secret {
			return text.String()
		}
		return quote(text.Value)
	}), ", ")
}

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
	if r.Error != nil {
		r.Error.Message = own.Replace(s.Text(r.Error.Message))
	}
	r.Message, r.Details = own.Replace(s.Text(r.Message)), s.Lines(r.Details)
	r.Targets, r.Found = s.Rows(r.Targets...), s.Rows(r.Found)[0]
	r.Events = mapped(r.Events, s.Event)
	r.Settling.Pending = mapped(s.Lines(r.Settling.Pending), secret.Redact)
	for name, field := range r.Fields {
		r.Fields[name] = s.Value(field)
	}
}
