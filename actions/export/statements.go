package export

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"dowser/actions"
	"dowser/session/selector"
)

// statements are a framework's code for each thing that a step can do. A $name in one stands for one of the
// action's [values]. A helper that it calls is added to the test.
type statements struct {
	visit, back, forward, reload, stop, setViewport, newTab, closeTab, goToTab string

	click, doubleClick, rightClick, hover pointing

	forceClick, drag, dragBy, scrollTo, scrollBy, enter, press, choose, upload, findText, wait, screenshot, saveState, settle string

	// These are the checks of an expect step. hiddenInFrames also looks in frames that the selector
	// does not name, which only it has to: any other step fails if it finds nothing.
	hidden, hiddenInFrames, checked, unchecked, hasText, hasValue, isURL, inURL string

	// These are special cases, which a framework leaves empty if visit, wait, hasText and hasValue do for them.
	visitToDialog, visible, hasNoText, hasChoice string
}

// pointing is a statement for the mouse. The one for text, if there is one, also reaches
// text that leaves pointer events to the card that it is drawn on.
type pointing struct{ element, text string }

// refused starts what stands in place of a statement that a framework does not have: the reason.
const refused = "refused: "

// values are an action's arguments as code, by the names that statements call them.
type values map[string]string

// selectorName is the name of an action's first or second selector among its values.
func selectorName(i int) string { return [...]string{"target", "destination"}[i] }

// statement prints an action. v has what only the framework can spell: its selectors and keys.
func (p *program) statement(a *action, v values) error {
	var texts []string
	for _, text := range a.Texts() {
		texts = append(texts, p.text(*text))
	}
	v["text"] = strings.Join(texts, ", ")
	if v["url"] = v["text"]; a.onSite {
		v["url"] = p.onSite + v["text"]
	}
	code := p.statementFor(a, v)
	if reason, is := strings.CutPrefix(code, refused); is {
		return errors.New(reason)
	} else if code == "" {
		return fmt.Errorf("%s cannot be exported", a.Verb().Name)
	}
	p.line("%s", p.expand(code, v))
	return nil
}

// helperCall matches a call. Another object's method keeps its dot, and so is no helper's name.
var helperCall = regexp.MustCompile(`(?:self\.)?(\.?\w+)\(`)

// expand puts values into a statement. It does not look into them, so a script's text stays text.
func (p *program) expand(code string, v values) string {
	for _, call := range helperCall.FindAllStringSubmatch(code, -1) {
		p.use(call[1])
	}
	return os.Expand(code, func(name string) string { return v[name] })
}

// statementFor chooses the statement for an action, or "" for a verb that it does not know, and adds its numbers to v.
func (p *program) statementFor(a *action, v values) string {
	s := &p.statements
	switch args := a.Args.(type) {
	case *actions.Visit:
		return either(len(a.answers) > 0, s.visitToDialog, s.visit)
	case *actions.Back:
		return s.back
	case *actions.Forward:
		return s.forward
	case *actions.Reload:
		return s.reload
	case *actions.Stop:
		return s.stop
	case *actions.Set:
		v["x"], v["y"] = number(a.size[0]), number(a.size[1])
		return s.setViewport
	case *actions.Tab:
		v["number"] = number(args.Number)
		return cmp.Or(map[actions.Mode]string{actions.ModeNew: s.newTab, actions.ModeClose: s.closeTab}[args.Action], s.goToTab)
	case *actions.Click:
		return either(args.Force, s.forceClick, s.click.at(a))
	case *actions.DoubleClick:
		return s.doubleClick.at(a)
	case *actions.RightClick:
		return s.rightClick.at(a)
	case *actions.Hover:
		return s.hover.at(a)
	case *actions.Drag:
		v["x"], v["y"], v["place"] = number(args.X), number(args.Y), p.quote(string(cmp.Or(args.Place, actions.ModeOn)))
		return either(args.Place == actions.ModeBy, s.dragBy, s.drag)
	case *actions.Scroll:
		pixels := *cmp.Or(args.Pixels, new(float64(int(actions.Screenful*float64(a.size[1])))))
		if args.Direction == actions.ModeUp {
			pixels = -pixels
		}
		v["y"], v["wholeY"] = number(pixels), fmt.Sprintf("%.0f", pixels)
		return either(len(a.selectors) > 0, s.scrollTo, s.scrollBy)
	case *actions.Type:
		return s.enter
	case *actions.Press:
		return s.press
	case *actions.Select:
		return s.choose
	case *actions.Upload:
		return s.upload
	case *actions.Find:
		return s.findText
	case *actions.Wait:
		return s.wait
	case *actions.Expect:
		return s.check(a, args)
	case *actions.Screenshot:
		return s.screenshot
	case *actions.SaveState:
		return s.saveState
	}
	return ""
}

func (s *statements) check(a *action, expect *actions.Expect) string {
	return map[actions.Mode]string{
		actions.ModeVisible:   cmp.Or(s.visible, s.wait),
		actions.ModeHidden:    either(len(a.selectors) > 0 && a.selectors[0].Start() == selector.EveryDocument, s.hiddenInFrames, s.hidden),
		actions.ModeChecked:   s.checked,
		actions.ModeUnchecked: s.unchecked,
		// Every text would contain an empty one.
		actions.ModeText:  either(expect.Text == actions.Text{} && expect.Target != nil, s.hasNoText, s.hasText),
		actions.ModeValue: either(a.dropDown, s.hasChoice, s.hasValue),
		actions.ModeURL:   either(a.wholeURL, s.isURL, s.inURL),
	}[expect.Check]
}

func (p pointing) at(a *action) string { return either(a.selectors[0].FindsText(), p.text, p.element) }

// either returns the special statement if its case applies and the framework has it, and else the usual one.
func either(applies bool, special, usual string) string {
	if applies && special != "" {
		return special
	}
	return usual
}
