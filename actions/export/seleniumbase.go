package export

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dowser/actions"
	"dowser/session/selector"
)

//go:embed helpers/seleniumbase.py
var seleniumBaseHelpers string

type seleniumBase struct {
	program
	query query
}

func newSeleniumBase(p *plan) *seleniumBase {
	w := &seleniumBase{plan: p, depth: 2,
		comment: "#", indent: "    ", secret: "os.environ[%s]", helpers: seleniumBaseHelpers,
		quote: func(text string) string { return quoteIn('"', '\'', text) }}
	w.query = query{queryLanguage{"{", "[", "]", "True", "False"}, &w.program}
	return w
}

// spot is a selector within its frame. Each is written as the steps that helpers/locate.js takes: SeleniumBase's own
// methods take the first of several matches, click by script on what is covered, and count a failed search as hidden.
type spot struct {
	// frames find the frames around it, outermost first.
	frames []string
	steps  string
}

func (w *seleniumBase) spot(s *selector.Selector) (spot, error) {
	var found []string
	for _, piece := range byFrame(s) {
		steps, err := w.query.steps(piece)
		if err != nil {
			return spot{}, err
		}
		if len(piece) == 1 && piece[0].Kind == selector.KindCSS && piece[0].Native() {
			steps = w.quote(piece[0].Source)
		}
		found = append(found, steps)
	}
	return spot{found[:len(found)-1], found[len(found)-1]}, nil
}

// call prints a call of a helper.
func (w *seleniumBase) call(helper string, args ...string) {
	w.line("self.%s(%s)", w.use(helper), strings.Join(args, ", "))
}

func (w *seleniumBase) action(a *action) error {
	w.remarks(a.Comments)
	if a.login != nil {
		return errors.New("this step leads to an auth step, and WebDriver cannot answer HTTP authentication")
	}
	return w.inFrames(a)
}

func (w *seleniumBase) settle(a *action) { w.call("settle", number(float64(a.quiet())/1000)) }

// inFrames prints an action inside the frames of its targets. Its dialogs are
// answered there too: leaving a frame would dismiss them.
func (w *seleniumBase) inFrames(a *action) error {
	var spots []spot
	for _, s := range a.selectors {
		at, err := w.spot(s)
		if err != nil {
			return err
		}
		if spots = append(spots, at); !slices.Equal(at.frames, spots[0].frames) {
			return errors.New("WebDriver cannot drag from one frame to another")
		}
	}
	defer func(depth int) { w.depth = depth }(w.depth)
	for _, frame := range append(spots, spot{})[0].frames {
		w.line("with self.%s(%s):", w.use("inside"), frame)
		w.depth++
	}
	var err error
	if expect, ok := a.Args.(*actions.Expect); ok {
		w.expect(a, expect, append(spots, spot{steps: `"body"`})[0].steps)
	} else {
		err = w.act(a, spots)
	}
	for _, answer := range a.answers {
		if answer.Text != nil {
			w.line("self.switch_to_alert().send_keys(%s)", w.text(*answer.Text))
		}
		w.line("self.%s_alert()", answer.Answer)
	}
	return err
}

func (w *seleniumBase) act(a *action, spots []spot) error {
	on := make([]string, len(spots))
	for i, at := range spots {
		on[i] = "[" + at.steps + "]"
	}
	switch args := a.Args.(type) {
	case *actions.Visit:
		if len(a.answers) > 0 {
			w.line("self.driver.get(%s)", w.url(a, "BASE_URL")) // open would dismiss the dialog
		} else {
			w.line("self.open(%s)", w.url(a, "BASE_URL"))
		}
	case *actions.Back, *actions.Forward:
		w.line("self.driver.%s()", a.Verb().Name) // go_back goes twice if the URL stays the same
	case *actions.Reload:
		w.line("self.driver.refresh()")
	case *actions.Stop:
		w.line(`self.execute_script("window.stop()")`)
	case *actions.Set:
		w.call("set_viewport", strconv.Itoa(a.size[0]), strconv.Itoa(a.size[1]))
	case *actions.Tab:
		w.tab(args)
	case *actions.Click:
		if args.Force {
			w.line("ActionChains(self.driver).click(self.%s(%s)).perform()", w.use("locate"), on[0])
		} else {
			w.call("click_on", on[0])
		}
	case *actions.DoubleClick:
		w.line("self.%s(%s).double_click().perform()", w.use("point_at"), on[0])
	case *actions.RightClick:
		w.line("self.%s(%s).context_click().perform()", w.use("point_at"), on[0])
	case *actions.Hover:
		w.line(`self.%s(%s, "coverOf")`, w.use("point_at"), on[0])
	case *actions.Drag:
		if args.Place == actions.ModeBy {
			w.call("drag_by", on[0], number(args.X), number(args.Y))
		} else {
			w.call("drag", on[0], w.quote(dropPlace(args)), on[1])
		}
	case *actions.Scroll:
		if len(on) > 0 {
			w.call("bring_into_view", on[0])
		} else {
			w.line("ActionChains(self.driver).scroll_by_amount(0, %.0f).perform()", a.scrollBy(args))
		}
	case *actions.Type:
		w.call("enter", on[0], w.text(args.Text))
	case *actions.Press:
		return w.press(a.keys)
	case *actions.Select:
		w.call("choose", on[0], w.texts(args.Options))
	case *actions.Upload:
		w.call("upload", on[0], w.texts(args.Files))
	case *actions.Find:
		w.call("bring_into_view", fmt.Sprintf(`[{"text": %s(%s), "visible": True, "nth": 0}]`, w.use("like"), w.text(args.Text)))
	case *actions.Wait:
		w.call("locate", on[0])
	case *actions.Screenshot:
		w.line("self.save_screenshot(%s)", w.text(args.File))
	case *actions.SaveState:
		return errors.New("SeleniumBase cannot write Playwright's file of cookies and storage; leave this step out")
	default:
		return unknownVerb(a)
	}
	return nil
}

func (w *seleniumBase) tab(tab *actions.Tab) {
	switch tab.Action {
	case actions.ModeNew:
		w.line("self.open_new_tab()")
	case actions.ModeClose:
		w.line("self.%s()", w.use("close_tab"))
	default:
		w.line("self.%s(%s)", w.use("go_to_tab"), number(float64(tab.Number)))
	}
}

func (w *seleniumBase) press(keys []string) error {
	names := make([]string, len(keys))
	for i, key := range keys {
		switch names[i] = w.quote(key); {
		case key == "ContextMenu", key == "CapsLock":
			return fmt.Errorf("WebDriver has no %s key", key)
		case key == "Enter":
			names[i] = "Keys.RETURN" // its ENTER is the number pad's
		case utf8.RuneCountInString(key) > 1:
			names[i] = "Keys." + strings.ToUpper(regexp.MustCompile(`(\p{Ll})(\p{Lu})`).ReplaceAllString(key, "${1}_$2"))
		}
	}
	calls := ".send_keys(" + names[len(names)-1] + ")"
	for _, modifier := range slices.Backward(names[:len(names)-1]) {
		calls = ".key_down(" + modifier + ")" + calls + ".key_up(" + modifier + ")"
	}
	w.line("ActionChains(self.driver)%s.perform()", calls)
	return nil
}

func (w *seleniumBase) expect(a *action, expect *actions.Expect, steps string) {
	switch {
	case expect.Check == actions.ModeHidden:
		w.call("expect_hidden", "["+steps+"]", "in_frames_too="+w.query.flag(a.inEveryFrame()))
	case expect.Check == actions.ModeChecked, expect.Check == actions.ModeUnchecked:
		w.call("locate", fmt.Sprintf(`[%s, {"checked": "%t"}]`, steps, expect.Check == actions.ModeChecked))
	case expect.Check == actions.ModeValue:
		w.call("locate", fmt.Sprintf(`[%s, {"value": %s}]`, steps, w.text(expect.Text)))
	case expect.Check == actions.ModeText:
		w.call("expect_text", "["+steps+"]", w.text(expect.Text))
	case a.wholeURL:
		w.line("self.assert_url(%s)", w.url(a, "BASE_URL"))
	case expect.Check == actions.ModeURL:
		w.line("self.assert_url_contains(%s)", w.text(expect.Text))
	default:
		w.call("locate", "["+steps+"]")
	}
}

func (w *seleniumBase) finish() (string, error) {
	if w.State != "" {
		return "", errors.New("SeleniumBase cannot read Playwright's file of cookies and storage: sign in within the script, and leave --state out")
	}
	w.remarks(w.closing)
	constants := ""
	switch base, needed := w.base(); {
	case !needed:
	case base == "":
		constants = "\nBASE_URL = " + w.variable(baseURLVariable) + "\n"
	default:
		constants = fmt.Sprintf("\nBASE_URL = os.environ.get(%q, %s)\n", baseURLVariable, w.quote(base))
	}
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(w.title()), "_"), "_")
	code := fmt.Sprintf("%s\n\nclass RecordedTest(BaseCase):\n    def test_%s(self) -> None:\n        self.%s(%d, %d)\n%s%s",
		constants, name, w.use("set_viewport"), w.Width, w.Height, w.body.String(), w.definitions())
	header := pythonImports(code)
	if w.uses("matches") {
		code += w.script("LOCATE", locatePurpose, pageSource("locate"))
	}
	if source := w.routinesSource(); source != "" {
		code += w.script("ROUTINES", routinesPurpose, source)
	}
	return header + code + "\n\nBaseCase.main(__name__, __file__)\n", nil
}

// script defines a constant that holds a call of a function, for execute_script.
func (w *seleniumBase) script(name, purpose, source string) string {
	const quotes = `"""`
	return fmt.Sprintf("\n\n%s%s = r%s(%s)(...arguments)%[3]s\n", w.about(name, purpose), name, quotes, source)
}

// pythonImports lists what code uses. A script's own text can at worst add one that is not needed.
func pythonImports(code string) string {
	var imports strings.Builder
	for _, need := range [][2]string{
		{"json.", "import json\n"},
		{"os.", "import os\n"},
		{"sys.", "import sys\n"},
		{"time.", "import time\n"},
		{"Callable", "from collections.abc import Callable\n"},
		{"Iterator", "from collections.abc import Iterator\n"},
		{"@contextmanager", "from contextlib import contextmanager\n"},
		{"Any", "from typing import Any\n"},
		{"WebDriverException", "from selenium.common import UnexpectedAlertPresentException, WebDriverException\n"},
		{"ActionChains(", "from selenium.webdriver import ActionChains\n"},
		{"Keys.", "from selenium.webdriver import Keys\n"},
		{"WebElement", "from selenium.webdriver.remote.webelement import WebElement\n"},
		{"alert_is_present", "from selenium.webdriver.support.expected_conditions import alert_is_present\n"},
		{"BaseCase", "from seleniumbase import BaseCase\n"},
		{"config.", "from seleniumbase import config\n"},
	} {
		if strings.Contains(code, need[0]) {
			imports.WriteString(need[1])
		}
	}
	return imports.String()
}
