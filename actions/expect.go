package actions

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
)

// Wait waits until an element is visible.
type Wait struct{ Target Target }

func (a *Wait) row() Verb {
	return Verb{
		Name: "wait", Summary: "wait until an element is visible", Passive: true, Waits: true,
		Forms: takes(target(&a.Target)), Words: saysOf("Wait for", &a.Target), run: a.run,
	}
}

func (a *Wait) run(ctx context.Context, c *call) error {
	e, err := c.target(ctx, &a.Target)
	if err != nil {
		return err
	}
	c.say("%s is visible", e)
	if a.Target.Selector != "" {
		return nil
	}
	return c.tab.Retry(ctx, func(ctx context.Context) error {
		detail, err := c.tab.Reader.Detail(ctx, e)
		if err == nil && detail.Element.States.Has(page.Hidden) {
			return e.Errorf(page.NotVisible, "is still hidden")
		}
		return err
	})
}

// Expect checks an element, or with no Target the page's text or URL.
type Expect struct {
	Check  Mode
	Target *Target
	// Text is the text, value or URL to expect.
	Text Text
}

func (a *Expect) row() Verb {
	var rule secretRule
	if a.Check == ModeValue {
		rule = valueOfSecretField(a.Target)
	}
	return Verb{
		Name: "expect", Summary: "check the page, again and again until the timeout", elsewhere: []string{"assert"},
		Passive: true, Waits: a.Check != ModeHidden, WantsAbsence: a.Check == ModeHidden, Words: a.words, run: a.run,
		Forms: []Form{
			{keyword(&a.Check, ModeVisible, ModeHidden, ModeChecked, ModeUnchecked), target(&a.Target)},
			{keyword(&a.Check, ModeText, ModeValue), target(&a.Target), text("TEXT", TextParam, &a.Text).secretIf(rule)},
			{keyword(&a.Check, ModeText), text("TEXT", WordParam, &a.Text)},
			{keyword(&a.Check, ModeURL), text("URL", URLParam, &a.Text)},
		},
	}
}

func (a *Expect) words(s Speaker) string {
	switch {
	case a.Check == ModeURL:
		return "Check that the address matches " + s.URL(a.Text)
	case a.Target == nil:
		return "Check that the page shows " + s.Text(a.Text)
	case a.Check == ModeText:
		return "Check that " + s.Target(a.Target) + " shows " + s.Text(a.Text)
	case a.Check == ModeValue:
		return "Check that " + s.Target(a.Target) + " holds " + s.Text(a.Text)
	}
	return "Check that " + s.Target(a.Target) + " is " + string(a.Check)
}

// expectation is one run of an [Expect], which is tried until it holds.
type expectation struct {
	*call
	*Expect
	want string
	// element is the target, once it has been found.
	element *page.Element
}

func (a *Expect) run(ctx context.Context, c *call) error {
	x := &expectation{call: c, Expect: a, want: c.masker.value(a.Text)}
	check, bySelector := x.checkElement, a.Target != nil && a.Target.Selector != ""
	switch {
	case a.Check == ModeURL:
		check = x.checkURL
	case a.Target == nil:
		check = x.checkPageText
	case !bySelector:
		e, err := c.target(ctx, a.Target)
		if err != nil {
			return err
		}
		x.element = &e
	case a.Check == ModeHidden:
		check = x.checkNoneVisible
	}
	err := c.tab.Retry(ctx, func(ctx context.Context) error {
		// The one wait is Retry's: each look at the page is a single, silent try.
		return check(session.WithActionOptions(ctx, session.ActionOptions{Timeout: new(time.Duration)}))
	})
	if bySelector && x.element != nil {
		c.aim(ctx, a.Target, *x.element)
	}
	c.say("As expected, %s", x.claim("is", "has"))
	return err
}

// claim words what is expected, with the given forms of "be" and "have".
func (x *expectation) claim(is, has string) string {
	subject := "the page"
	// A piece of text is named by its words, which may be what is in doubt.
	if x.element != nil && (x.element.Kind == page.Control || x.Target.Selector == "") {
		subject = x.element.String()
	} else if x.Target != nil {
		subject = page.Clean(x.Target.String())
	}
	switch x.Check {
	case ModeText, ModeValue:
		return subject + " " + has + " the " + string(x.Check) + " " + x.shown(x.element)
	case ModeURL:
		return subject + " " + is + " at " + x.shown(nil)
	}
	return subject + " " + is + " " + string(x.Check)
}

// holds returns nil if ok, and else the failure with what was there.
func (x *expectation) holds(ok bool, actual string) error {
	if ok {
		return nil
	}
	return page.Errorf(page.ExpectationFailed, "expected %s, but %s", x.claim("to be", "to have"), actual)
}

func (x *expectation) checkURL(context.Context) error {
	actual := x.tabURL()
	ok := strings.Contains(actual, x.want) || strings.Contains(secret.Unescape(actual), x.want)
	if HasScheme(x.want) {
		want, err := x.address(x.Text)
		if err != nil {
			return err
		}
		ok = sameURL(actual, want)
	}
	return x.holds(ok, "it is at "+quote(x.x.ShortURL(actual)))
}

func (x *expectation) checkPageText(ctx context.Context) error {
	blocks, err := x.tab.Reader.Text(ctx)
	if err != nil {
		return err
	}
	text := normalText(strings.Join(blocks, " "))
	return x.holds(strings.Contains(text, normalText(x.want)), "its text is "+quote(text))
}

// normalText spells alike the texts that read alike: an accent may be one character or two.
func normalText(text string) string { return norm.NFC.String(foldSpace(page.Defuse(text))) }

func (x *expectation) checkNoneVisible(ctx context.Context) error {
	parsed, err := selector.Parse(x.Target.Selector)
	if err != nil {
		return err
	}
	matches, err := x.tab.Finder.Query(ctx, parsed)
	shown := slices.IndexFunc(matches, func(e page.Element) bool { return !e.States.Has(page.Hidden) })
	if shown < 0 {
		return err
	}
	return x.holds(false, x.seen().list.Number(matches[shown]).String()+" is visible")
}

func (x *expectation) checkElement(ctx context.Context) error {
	detail, err := x.readTarget(ctx)
	switch {
	case page.IsKind(err, page.Stale) && x.Check == ModeHidden:
		return nil
	case page.IsKind(err, page.Stale) && x.Target.Selector != "", page.IsKind(err, page.NotFound), page.IsKind(err, page.NotVisible):
		miss := page.AsError(err)
		fault := page.AsError(x.holds(false, miss.Cause(page.Audience{})))
		fault.Notes, fault.Advice = miss.Notes, miss.Advice
		return fault
	case err != nil:
		return err
	}
	states := detail.Element.States
	switch x.Check {
	case ModeVisible:
		return x.holds(!states.Has(page.Hidden), "it is hidden")
	case ModeHidden:
		return x.holds(states.Has(page.Hidden), "it is visible")
	case ModeText:
		text := normalText(detail.Text)
		if text == "" && x.want != "" {
			text = detail.Element.Name // an icon or a submit button has words, but no text
		}
		return x.holds(strings.Contains(text, normalText(x.want)) && (x.want != "" || text == ""), "its text is "+quote(text))
	case ModeValue:
		return x.checkValue(detail)
	}
	return x.checkTick(detail.Element)
}

func (x *expectation) checkValue(detail page.Detail) error {
	if detail.Element.States.Has(page.Secret) {
		return x.element.Errorf(page.InvalidArgument, "holds a secret, which dowser does not read").
			Advise("expect what the page does with it")
	}
	// A weak secret is known by the field that holds it.
	detail.Element.Value = detail.Value
	actual := "its value is " + quote(x.x.secrets.Rows(detail.Element)[0].Value)
	if normalText(detail.Value) == normalText(x.want) {
		actual += ", which differs in its white space, such as a no-break space"
	}
	return x.holds(norm.NFC.String(page.Defuse(detail.Value)) == norm.NFC.String(page.Defuse(x.want)), actual)
}

func (x *expectation) checkTick(e page.Element) error {
	actual := ModeUnchecked
	switch {
	case e.States.Has(page.Mixed):
		actual = "mixed"
	case e.States.Has(page.Checked | page.Pressed | page.Selected):
		actual = ModeChecked
	case !slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio", "option", "tab", "treeitem", "button"}, e.Role):
		actual = "nothing that can be checked"
	}
	return x.holds(actual == x.Check, "it is "+string(actual))
}

// readTarget reads the target as it is now. A selector is resolved anew each time, as
// the page may replace the element that it finds.
func (x *expectation) readTarget(ctx context.Context) (page.Detail, error) {
	if target := *x.Target; target.Selector != "" {
		x.element = nil
		e, _, err := x.find(ctx, target, query.Want{})
		if page.IsKind(err, page.NotVisible) && x.Check != ModeVisible && x.Check != ModeText {
			e, _, err = x.find(ctx, target, query.Want{Hidden: true}) // styled checkboxes and selects hide the real one
		}
		if err != nil {
			return page.Detail{}, err
		}
		x.element = &e
	}
	return x.tab.Reader.Detail(ctx, *x.element)
}

func foldSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
