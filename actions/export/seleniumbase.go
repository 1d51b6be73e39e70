package export

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

//go:embed helpers/seleniumbase.py
var seleniumBaseHelpers string

// seleniumBase finds and clicks with helpers of its own. SeleniumBase's methods take the first of
// several matches, click by script on what is covered, and count a failed search as hidden.
type seleniumBase struct{ *program }

func newSeleniumBase(p *program) framework {
	p.language = language{
		comment: "#", indent: "    ", secret: "os.environ[%s]", helpers: seleniumBaseHelpers,
		quote:  func(text string) string { return quoteIn('"', '\'', text) },
		onSite: "BASE_URL + ", baseURL: `os.environ.get("` + baseURLVariable + `", %s)`,
		mapOpen: "{", listOpen: "[", listClose: "]", yes: "True", no: "False", bareCSS: true,
		statements: statements{
			visit:          "self.open($url)",
			visitToDialog:  "self.driver.get($url)", // open would dismiss the dialog
			back:           "self.driver.back()",    // go_back goes twice if the URL stays the same
			forward:        "self.driver.forward()",
			reload:         "self.driver.refresh()",
			stop:           `self.execute_script("window.stop()")`,
			setViewport:    "self.set_viewport($x, $y)",
			newTab:         "self.open_new_tab()",
			closeTab:       "self.close_tab()",
			goToTab:        "self.go_to_tab($number)",
			click:          pointing{element: "self.click_on([$target])"},
			doubleClick:    pointing{element: "self.point_at([$target]).double_click().perform()"},
			rightClick:     pointing{element: "self.point_at([$target]).context_click().perform()"},
			hover:          pointing{element: `self.point_at([$target], "coverOf")`},
			forceClick:     "ActionChains(self.driver).click(self.locate([$target])).perform()",
			drag:           "self.drag([$target], $place, [$destination])",
			dragBy:         "self.drag_by([$target], $x, $y)",
			scrollTo:       "self.bring_into_view([$target])",
			scrollBy:       "ActionChains(self.driver).scroll_by_amount(0, $wholeY).perform()",
			enter:          "self.enter([$target], $text)",
			press:          "ActionChains(self.driver)$keys.perform()",
			choose:         "self.choose([$target], $text)",
			upload:         "self.upload([$target], $text)",
			findText:       `self.bring_into_view([{"text": like($text), "visible": True, "nth": 0}])`,
			wait:           "self.locate([$target])",
			screenshot:     "self.save_screenshot($text)",
			saveState:      refused + "SeleniumBase cannot write Playwright's file of cookies and storage; leave this step out",
			settle:         "self.settle($seconds)",
			hidden:         "self.expect_hidden([$target], in_frames_too=False)",
			hiddenInFrames: "self.expect_hidden([$target], in_frames_too=True)",
			checked:        `self.locate([$target, {"checked": "true"}])`,
			unchecked:      `self.locate([$target, {"checked": "false"}])`,
			hasText:        "self.expect_text([$target], $text)",
			hasValue:       `self.locate([$target, {"value": $text}])`,
			isURL:          "self.assert_url($url)",
			inURL:          "self.assert_url_contains($url)",
		},
	}
	p.depth = 2 // in a method of a class
	return seleniumBase{p}
}

// action prints an action inside the frames of its target. Its dialogs are
// answered there too: leaving a frame would dismiss them.
func (w seleniumBase) action(a *action) (err error) {
	if a.login != nil {
		return errors.New("this step leads to an auth step, and WebDriver cannot answer HTTP authentication")
	}
	v := values{"target": `"body"`}
	var frames []string
	for i, s := range a.selectors {
		earlier := frames
		if frames, v[selectorName(i)] = w.query(s); i > 0 && !slices.Equal(frames, earlier) {
			return errors.New("WebDriver cannot drag from one frame to another")
		}
	}
	if a.keys != nil {
		if v["keys"], err = w.keys(a.keys); err != nil {
			return err
		}
	}
	for _, frame := range frames {
		w.line("with self.%s(%s):", w.use("inside"), frame)
		w.depth++
	}
	err = w.statement(a, v)
	for _, answer := range a.answers {
		if answer.Text != nil {
			w.line("self.switch_to_alert().send_keys(%s)", w.text(*answer.Text))
		}
		w.line("self.%s_alert()", answer.Answer)
	}
	w.depth -= len(frames)
	return err
}

// keys are the calls on an ActionChains that press keys.
func (w seleniumBase) keys(keys []string) (string, error) {
	names := make([]string, len(keys))
	for i, key := range keys {
		switch names[i] = w.quote(key); {
		case key == "ContextMenu", key == "CapsLock":
			return "", fmt.Errorf("WebDriver has no %s key", key)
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
	return calls, nil
}

func (w seleniumBase) finish() (string, error) {
	if w.State != "" {
		return "", errors.New("SeleniumBase cannot read Playwright's file of cookies and storage: sign in within the script, and leave --state out")
	}
	constants := ""
	if site := w.siteURL(); site != "" {
		constants = "\nBASE_URL = " + site + "\n"
	}
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(w.title()), "_"), "_")
	code := fmt.Sprintf("%s\n\nclass RecordedTest(BaseCase):\n    def test_%s(self) -> None:\n        self.%s(%d, %d)\n%s%s",
		constants, name, w.use("set_viewport"), w.Width, w.Height, w.body.String(), w.definitions())
	const script = `%s = "(" + %s + ")(...arguments)"`
	carried := w.carried(script, "LOCATE", locatePurpose, w.locateSource()) + w.carried(script, "ROUTINES", routinesPurpose, w.routinesSource())
	return pythonImports(code) + code + "\n" + carried + "\nBaseCase.main(__name__, __file__)\n", nil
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
