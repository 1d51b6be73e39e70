package actions

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"dowser/actions/secret"
	"dowser/session/page"
)

// SecretPrefix starts the name of the environment variable behind a $NAME.
const SecretPrefix = secret.Prefix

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

// value returns a text as the page is to get it, reading a secret from the environment.
func (m *masker) value(text Text) (string, error) {
	if !text.Secret {
		return text.Value, nil
	}
	if m.agent {
		return "", page.Errorf(page.Forbidden, "an agent cannot use the user's secrets")
	}
	value, set := os.LookupEnv(SecretPrefix + text.Value)
	if !set {
		return "", page.Errorf(page.InvalidArgument, "%s is a secret, and %s is not set", text, SecretPrefix+text.Value).
			Advise("set it, or put the word in quotes to mean it as it stands")
	}
	m.secrets.Add(text.Value, value, m.seen().list)
	return value, nil
}

func (m *masker) values(texts ...Text) (values []string, err error) {
	values = make([]string, len(texts))
	for i, text := range texts {
		if values[i], err = m.value(text); err != nil {
			return nil, err
		}
	}
	return values, nil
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

// step returns a copy of step that is safe to show and to store. field is the
// element that its text is for, if that is known.
func (m *masker) step(step Step, field *page.Element) Step {
	step = step.Clone()
	tool := step.Verb().Tool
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
	step.source = step.typed()
	return step
}

// hasSecretField reports whether the actor's list has a secret field, in the given state if there is one.
func (m *masker) hasSecretField(state page.States) bool {
	list, want := m.seen().list, page.Secret|state
	return list != nil && slices.ContainsFunc(list.Elements, func(e page.Element) bool { return e.States&want == want })
}

func (m *masker) text(text Text, rule secretRule, field *page.Element) Text {
	if text.Secret && !m.agent {
		return m.hide(os.Getenv(SecretPrefix+text.Value), text)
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
	var words []string
	for _, text := range m.step(step, field).Texts() {
		if text.Secret {
			words = append(words, text.String())
		} else {
			words = append(words, quote(text.Value))
		}
	}
	return strings.Join(words, ", ")
}
