package actions

import (
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"dowser/actions/secret"
	"dowser/session/page"
)

// SecretPrefix starts the name of the environment variable behind a $NAME.
const SecretPrefix = secret.Prefix

// unknownSecret stands for text that never reached a field that could say whether it is a secret.
const unknownSecret = "TEXT"

// minToken is the length from which a user name is taken for an API token.
const minToken = 20

// value returns a text as the page is to get it, reading a secret from the environment.
func (c *call) value(text Text) (string, error) {
	if !text.Secret {
		return text.Value, nil
	}
	if c.actor.agent {
		return "", page.Errorf(page.Forbidden, "an agent cannot use the user's secrets")
	}
	value, set := os.LookupEnv(SecretPrefix + text.Value)
	if !set {
		return "", page.Errorf(page.InvalidArgument, "%s is a secret, and %s is not set",
			text, SecretPrefix+text.Value).
			Advise("set it, or put the word in quotes to mean it as it stands")
	}
	c.x.secrets.Add(text.Value, value, c.lastList())
	return value, nil
}

// values is value for each of the step's texts.
func (c *call) values() ([]string, error) {
	values := make([]string, len(c.step.Texts))
	for i, text := range c.step.Texts {
		var err error
		if values[i], err = c.value(text); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// request describes the step before it runs, when only the actor's list can say what its target is.
func (c *call) request() Request {
	target := c.chosenRow()
	safe := c.mask(c.source, target)
	if target != nil {
		target = &c.x.secrets.Rows(*target)[0]
	}
	return Request{Actor: c.actor.Name, Agent: c.actor.agent, Step: safe.echo(), Source: safe, Element: target}
}

// chosenRow is the row that the step's first target means, if that is known without asking the page.
func (c *call) chosenRow() *page.Element {
	step, tab := c.source, c.home
	if step.Args["element_index"] != nil {
		step.Targets = []Target{Number(int(step.number("element_index")))}
		if step.Args["citation_id"] != nil || step.Args["url"] != nil {
			tab = int(step.number("citation_id"))
		}
	}
	if len(step.Targets) == 0 || step.Targets[0].Selector != "" {
		return nil
	}
	if row, listed := numbered(c.seen[tab].list, step.Targets[0].Index); listed && step.Targets[0].Element == nil {
		return &row
	}
	return step.Targets[0].Element
}

// maskSteps fills in the result's steps, now that it is known where their text went.
func (c *call) maskSteps() {
	r := c.result
	if c.source.Verb == "" {
		r.Step = c.x.Scrub(r.Step)
		return
	}
	field := c.field
	c.taken, c.hidden = r.OK(), nil
	if field == nil && len(r.Targets) > 0 && (r.OK() || r.Error.Kind != page.Stale) {
		field = &r.Targets[0]
	}
	r.Source = c.mask(c.source, field)
	r.Step = r.Source.echo()
	r.Plain = mapped(r.Plain, func(step Step) Step { return c.mask(step, field) })
}

// mask returns a copy of step that is safe to show and to store. field is the
// element that its text is for, if that is known.
func (c *call) mask(step Step, field *page.Element) Step {
	step.Texts, step.Args = slices.Clone(step.Texts), maps.Clone(step.Args)
	for i, text := range step.Texts {
		if step.Verb == "visit" || step.Mode == ModeURL {
			step.Texts[i] = c.maskURL(text)
		} else {
			step.Texts[i] = c.maskText(text, step, i, field)
		}
	}
	for name, arg := range step.Args {
		if text, ok := arg.(Text); ok && name == "content" {
			step.Args[name] = c.maskText(text, c.inputStep(), 0, field)
		} else if ok && name != "action" {
			step.Args[name] = c.maskURL(text)
		}
	}
	step.Targets = mapped(step.Targets, func(t Target) Target {
		selector := c.x.Scrub(t.Selector)
		t.Selector, t.masked = selector, selector != t.Selector
		if t.Element != nil {
			t.Element = &c.x.secrets.Rows(*t.Element)[0]
		}
		return t
	})
	step.source = step.typed()
	return step
}

// asker returns what asks for the step's text at i as a secret: a field, or a stand-in
// that only has a name. If nothing does, unsure says that the text may be one all the same.
func (c *call) asker(step Step, i int, field *page.Element) (asker *page.Element, unsure bool) {
	text := step.Texts[i].Value
	switch {
	case step.Verb == "auth" && i == 1:
		return &page.Element{Name: "auth password"}, false
	case step.Verb == "auth" && len(text) >= minToken:
		return &page.Element{Name: "auth user"}, false
	case step.Verb == "dialog" && c.dialog != nil && c.dialog.Type == "prompt" && secret.AsksFor(c.dialog.Message):
		return &page.Element{Name: "answer"}, false
	case step.Verb == "dialog":
		return nil, c.dialog == nil || c.dialog.Type == "auth"
	case step.Verb == "press" && c.hasSecretField(page.Focused):
		if utf8.RuneCountInString(text) == 1 {
			return &page.Element{Name: "key"}, false
		}
		return nil, c.result.Error != nil && c.result.Error.Kind == page.InvalidArgument // it is no key's name
	case step.Verb != "type" && step.Verb != "select" && step.Mode != ModeValue:
		return nil, false
	case field != nil && (field.States.Has(page.Secret) || step.Verb == "type" && c.holdsSecret(*field)):
		return field, false
	case step.Verb == "type":
		return nil, field == nil || field.Takes == page.TakesNothing && !c.taken
	}
	// A step that fails should say what it was after, where that can do no harm.
	return nil, field == nil && (c.hasSecretField(0) || len(step.Targets) > 0 && secret.AsksFor(step.Targets[0].Selector))
}

// hasSecretField reports whether the actor's list has a secret field, in the given state if there is one.
func (c *call) hasSecretField(state page.States) bool {
	list, want := c.lastList(), page.Secret|state
	return list != nil && slices.ContainsFunc(list.Elements, func(e page.Element) bool { return e.States&want == want })
}

// holdsSecret reports whether a field holds a password, as does one that "show password" has put in place of the real one.
func (c *call) holdsSecret(field page.Element) bool {
	value := c.x.secrets.Restore(field).Value
	_, known := c.x.secrets.NameOf(value)
	return known && secret.Cards(value) == nil
}

func (c *call) maskText(text Text, step Step, i int, field *page.Element) Text {
	if text.Secret && !c.actor.agent {
		return c.hide(os.Getenv(SecretPrefix+text.Value), text)
	}
	if text.Secret || text.Value == "" {
		return text
	}
	asker, unsure := c.asker(step, i, field)
	if asker != nil {
		return c.hide(text.Value, Text{Value: c.x.secrets.Adopt(*asker, text.Value, c.lastList()), Secret: true})
	}
	c.x.secrets.AdoptCards(text.Value)
	if name, known := c.x.secrets.NameOf(text.Value); known {
		return Text{Value: name, Secret: true}
	}
	if unsure {
		return c.hide(text.Value, Text{Value: unknownSecret, Secret: true})
	}
	return c.x.scrubbed(text)
}

func (c *call) maskURL(text Text) Text {
	if text.Secret {
		return text
	}
	for _, typed := range []string{text.Value, "//" + text.Value} {
		if address, err := url.Parse(typed); err == nil && address.User != nil && !strings.HasPrefix(typed, "//mailto:") {
			if password, _ := address.User.Password(); password != "" {
				c.x.secrets.Adopt(page.Element{Name: "URL password"}, password, nil)
			}
			break
		}
	}
	return c.x.scrubbed(text)
}

// scrubbed masks the secrets that are a part of a text.
func (x *Executor) scrubbed(text Text) Text {
	value := x.Scrub(text.Value)
	return Text{Value: value, masked: value != text.Value}
}

// hide keeps a text of this step out of its own message, however weak a secret it is, and returns what stands for it.
func (c *call) hide(value string, as Text) Text {
	// A field may be called "password", and its name must not be taken for its content.
	if !slices.ContainsFunc(c.result.Targets, func(e page.Element) bool { return e.Label() == value }) && value != "" {
		c.hidden = append(c.hidden, quote(value), as.String())
	}
	return as
}

// shownTexts spells the step's texts out for a message, secrets by name. Masking
// them here, before the page gets them, also keeps them out of what it shows meanwhile.
func (c *call) shownTexts(field *page.Element) string {
	c.taken = true
	var words []string
	for _, text := range c.mask(c.step, field).Texts {
		if text.Secret {
			words = append(words, text.String())
		} else {
			words = append(words, quote(text.Value))
		}
	}
	return strings.Join(words, ", ")
}

func mapped[T any](values []T, change func(T) T) []T {
	values = slices.Clone(values)
	for i := range values {
		values[i] = change(values[i])
	}
	return values
}
