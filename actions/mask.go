package actions

import (
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"dowser/session/page"
)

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
		return "", page.Errorf(page.InvalidArgument, "%s is a secret, and %s is not set; set it, or put the word in quotes to mean it as it stands",
			text, SecretPrefix+text.Value)
	}
	c.x.secrets.learn(text.Value, value, c.lastList())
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
		target = &c.x.secrets.scrubber().elements([]page.Element{*target})[0]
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
	s := c.x.secrets.scrubber()
	step.Targets = mapped(step.Targets, func(t Target) Target {
		t.Selector = s.code(t.Selector)
		if t.Element != nil {
			t.Element = &s.elements([]page.Element{*t.Element})[0]
		}
		return t
	})
	step.Texts, step.Args = slices.Clone(step.Texts), maps.Clone(step.Args)
	for i, text := range step.Texts {
		step.Texts[i] = c.maskText(text, step.Verb == "visit" || step.Mode == ModeURL, c.secretField(step, i, field))
	}
	for name, arg := range step.Args {
		if text, ok := arg.(Text); ok && name == "content" {
			step.Args[name] = c.maskText(text, false, c.secretField(inputStep(step), 0, field))
		} else if ok && name != "action" {
			step.Args[name] = c.maskText(text, name != "keyword", "")
		}
	}
	step.source = step.typed()
	return step
}

// secretField names the field that makes the step's text at i a secret. It is
// unknownSecret if the text may be one, and empty if it is not.
func (c *call) secretField(step Step, i int, field *page.Element) string {
	switch {
	case step.Verb == "auth" && i == 1:
		return "auth password"
	case step.Verb == "auth" && len(step.Texts[i].Value) >= minToken:
		return "auth user"
	case step.Verb == "press" && utf8.RuneCountInString(step.Texts[i].Value) == 1 && c.secretHasFocus():
		return "key"
	case step.Verb != "type" && step.Mode != ModeValue:
		return ""
	case field != nil && (field.States.Has(page.Secret) || c.x.secrets.heldBy(*field)):
		return field.Name + " "
	case step.Verb == "type" && (field == nil || field.Takes == page.TakesNothing):
		return unknownSecret
	case field == nil && !c.hasTurn:
		return unknownSecret // a failed expect must say what it expected, but one that has not run need not
	}
	return ""
}

func (c *call) secretHasFocus() bool {
	list := c.lastList()
	return list != nil && slices.ContainsFunc(list.Elements, func(e page.Element) bool {
		return e.States.Has(page.Secret) && e.States.Has(page.Focused)
	})
}

func (c *call) maskText(text Text, isURL bool, field string) Text {
	if text.Secret || text.Value == "" {
		return text
	}
	if field != "" && field != unknownSecret {
		c.x.secrets.adopt(field, text.Value, c.lastList())
	}
	if isURL {
		if address, err := url.Parse(text.Value); err == nil {
			password, _ := address.User.Password()
			c.x.secrets.adopt("URL password", password, nil)
		}
		return Text{Value: c.x.secrets.scrubber().url(text.Value)}
	}
	if name, known := c.x.secrets.nameOf(text.Value); known && (field != "" || len(text.Value) >= minScrubbed) {
		return Text{Value: name, Secret: true}
	}
	if field == unknownSecret {
		return Text{Value: unknownSecret, Secret: true}
	}
	return Text{Value: c.x.Scrub(text.Value)}
}

// shownTexts spells the step's texts out for a message, secrets by name. Masking
// them here, before the page gets them, also keeps them out of what it shows meanwhile.
func (c *call) shownTexts(field *page.Element) string {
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
