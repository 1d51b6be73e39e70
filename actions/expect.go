package actions

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

func runWait(ctx context.Context, c *call) error {
	e, err := c.target(ctx, 0)
	if err != nil {
		return err
	}
	c.say("%s is visible", e)
	if c.step.Targets[0].Selector != "" {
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

// expectation is one expect step, which is tried until it holds.
type expectation struct {
	*call
	want string
	// element is the target, once it has been found.
	element *page.Element
}

func runExpect(ctx context.Context, c *call) error {
	values, err := c.values()
	if err != nil {
		return err
	}
	x := &expectation{call: c, want: strings.Join(values, "")}
	check, bySelector := x.checkElement, len(c.step.Targets) > 0 && c.step.Targets[0].Selector != ""
	switch {
	case c.step.Mode == ModeURL:
		check = x.checkURL
	case len(c.step.Targets) == 0:
		check = x.checkPageText
	case !bySelector:
		e, err := c.target(ctx, 0)
		if err != nil {
			return err
		}
		x.element = &e
	case c.step.Mode == ModeHidden:
		check = x.checkNoneVisible
	}
	err = c.tab.Retry(ctx, func(ctx context.Context) error {
		// The one wait is Retry's: each look at the page is a single, silent try.
		return check(session.With(ctx, session.Manner{Timeout: new(time.Duration)}))
	})
	if bySelector && x.element != nil {
		c.aim(ctx, 0, *x.element)
	}
	c.say("As expected, %s", x.claim("is", "has"))
	return err
}

// claim words what is expected, with the given forms of "be" and "have".
func (x *expectation) claim(is, has string) string {
	subject := "the page"
	// A piece of text is named by its words, which may be what is in doubt.
	if x.element != nil && (x.element.Kind == page.Control || x.step.Targets[0].Selector == "") {
		subject = x.element.String()
	} else if len(x.step.Targets) > 0 {
		subject = page.Clean(x.step.Targets[0].String())
	}
	switch x.step.Mode {
	case ModeText, ModeValue:
		return subject + " " + has + " the " + x.step.Mode + " " + x.shownTexts(x.element)
	case ModeURL:
		return subject + " " + is + " at " + x.shownTexts(nil)
	}
	return subject + " " + is + " " + x.step.Mode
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
	ok := strings.Contains(actual, x.want) || strings.Contains(unescape(actual), x.want)
	if hasScheme(x.want) {
		want, err := x.address(x.step.Texts[0])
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
	text := evenText(strings.Join(blocks, " "))
	return x.holds(strings.Contains(text, evenText(x.want)), "its text is "+quote(text))
}

// evenText spells alike the texts that read alike: an accent may be one character or two.
func evenText(text string) string { return norm.NFC.String(foldSpace(page.Defuse(text))) }

func (x *expectation) checkNoneVisible(ctx context.Context) error {
	parsed, err := selector.Parse(x.step.Targets[0].Selector)
	if err != nil {
		return err
	}
	matches, err := x.tab.Finder.Query(ctx, parsed)
	shown := slices.IndexFunc(matches, func(e page.Element) bool { return !e.States.Has(page.Hidden) })
	if shown < 0 {
		return err
	}
	return x.holds(false, x.lastList().Number(matches[shown]).String()+" is visible")
}

func (x *expectation) checkElement(ctx context.Context) error {
	detail, err := x.look(ctx)
	switch {
	case page.IsKind(err, page.Stale) && x.step.Mode == ModeHidden:
		return nil
	case page.IsKind(err, page.Stale) && x.step.Targets[0].Selector != "", page.IsKind(err, page.NotFound), page.IsKind(err, page.NotVisible):
		return x.holds(false, err.Error())
	case err != nil:
		return err
	}
	states := detail.Element.States
	switch x.step.Mode {
	case ModeVisible:
		return x.holds(!states.Has(page.Hidden), "it is hidden")
	case ModeHidden:
		return x.holds(states.Has(page.Hidden), "it is visible")
	case ModeText:
		text := evenText(detail.Text)
		if text == "" && x.want != "" {
			text = detail.Element.Name // an icon or a submit button has words, but no text
		}
		return x.holds(strings.Contains(text, evenText(x.want)) && (x.want != "" || text == ""), "its text is "+quote(text))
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
	if evenText(detail.Value) == evenText(x.want) {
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
	return x.holds(actual == x.step.Mode, "it is "+actual)
}

// look reads the target as it is now. A selector is resolved anew each time, as
// the page may replace the element that it finds.
func (x *expectation) look(ctx context.Context) (page.Detail, error) {
	if target := x.step.Targets[0]; target.Selector != "" {
		x.element = nil
		e, _, err := x.find(ctx, target, session.Want{})
		if page.IsKind(err, page.NotVisible) && x.step.Mode != ModeVisible && x.step.Mode != ModeText {
			e, _, err = x.find(ctx, target, session.Want{Hidden: true}) // styled checkboxes and selects hide the real one
		}
		if err != nil {
			return page.Detail{}, err
		}
		x.element = &e
	}
	return x.tab.Reader.Detail(ctx, *x.element)
}

func foldSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
