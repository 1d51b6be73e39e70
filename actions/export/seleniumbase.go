package export

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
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
	// hovering is set while the pointer may be holding a menu open.
	hovering bool
}

func newSeleniumBase(p *plan) *seleniumBase {
	w := &seleniumBase{program: program{plan: p, depth: 2, language: language{
		comment: "#", indent: "    ", secret: "os.environ[%s]", helpers: seleniumBaseHelpers,
		quote: func(text string) string { return quoteIn('"', '\'', text) },
	}}}
	w.query = query{queryLanguage{"{", "[", "]", "True", "False"}, &w.program}
	return w
}

// spot is a selector within its frame.
type spot struct {
	// frames are expressions for the selectors of the frames around it, outermost first.
	frames []string
	// own is the selector in SeleniumBase's syntax, if it has such a form; else its parts go to locate.
	own   string
	parts []selector.Part
}

func (w *seleniumBase) spot(s *selector.Selector) (spot, error) {
	var at spot
	for _, piece := range byFrame(s) {
		if at.parts != nil {
			frame, err := w.expression(at)
			if err != nil {
				return at, err
			}
			at.frames = append(at.frames, frame)
		}
		at.parts, at.own = piece, ownSyntax(piece)
	}
	if s.Dialect == selector.SeleniumBase && at.frames == nil && !strings.Contains(s.String(), ">>") {
		at.own = s.String()
	}
	return at, nil
}

// ownSyntax writes parts as a selector that SeleniumBase takes, or returns "".
func ownSyntax(parts []selector.Part) string {
	switch part := parts[0]; {
	case len(parts) > 1:
	// SeleniumBase tells XPath from CSS by how it starts.
	case part.Kind == selector.KindXPath && regexp.MustCompile(`^(\.?/|\()`).MatchString(part.Source), part.Kind == selector.KindCSS && part.Native():
		return part.Source
	case part.Kind == selector.KindAttr && part.Text.Mode == selector.Whole && !part.Text.IgnoreCase && regexp.MustCompile(`^[\w .-]+$`).MatchString(part.Text.Text):
		return "[" + part.Attr + `="` + part.Text.Text + `"]`
	}
	return ""
}

// expression is Python for a spot's selector, narrowed by any further steps.
func (w *seleniumBase) expression(at spot, further ...string) (string, error) {
	if at.own != "" && len(further) == 0 {
		return w.quote(at.own), nil
	}
	steps, err := w.query.steps(at.parts)
	return "self." + w.use("locate") + "(" + strings.Join(append([]string{steps}, further...), ", ") + ")", err
}

func (w *seleniumBase) action(a *action) error {
	w.remarks(a.Comments)
	if a.login != nil {
		return errors.New("this step leads to an auth step, and WebDriver cannot answer HTTP authentication")
	}
	return w.inFrames(a)
}

// settle prints nothing: WebDriver does not see requests.
func (w *seleniumBase) settle(*action) {}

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
		w.line("with self.frame_switch(%s):", frame)
		w.depth++
	}
	var err error
	if a.Verb == "expect" {
		err = w.expect(a, append(spots, spot{own: "body"})[0])
	} else {
		err = w.act(a, spots)
	}
	for _, answer := range a.answers {
		if len(answer.Texts) > 0 {
			w.line("self.switch_to_alert().send_keys(%s)", w.text(answer.Texts[0]))
		}
		w.line("self.%s_alert()", answer.Mode)
	}
	if verb, _ := actions.Lookup(a.Verb); !verb.Passive {
		w.hovering = a.Verb == "hover"
	}
	return err
}

func (w *seleniumBase) act(a *action, spots []spot) (err error) {
	on := make([]string, len(spots))
	for i, at := range spots {
		if on[i], err = w.expression(at); err != nil {
			return err
		}
	}
	switch a.Verb {
	case "visit":
		if len(a.answers) > 0 {
			w.line("self.driver.get(%s)", w.url(a, "BASE_URL")) // open would dismiss the dialog, as click would
		} else {
			w.line("self.open(%s)", w.url(a, "BASE_URL"))
		}
	case "back", "forward":
		w.line("self.go_%s()", a.Verb)
	case "reload":
		w.line("self.refresh()")
	case "stop":
		w.line(`self.execute_script("window.stop()")`)
	case "tab":
		w.tab(a)
	case "click":
		w.click(a, on[0])
	case "double-click":
		w.line("self.double_click(%s)", on[0])
	case "right-click":
		w.line("self.context_click(%s)", on[0])
	case "hover":
		if w.hovering {
			// SeleniumBase's hover scrolls first, which closes the menu that the pointer is in.
			w.line("ActionChains(self.driver).move_to_element(self.find_element(%s)).perform()", on[0])
		} else {
			w.line("self.hover(%s)", on[0])
		}
	case "drag":
		if a.Mode == actions.ModeBy {
			w.line("self.%s(%s, %.0f, %.0f)", w.use("drag_by"), on[0], a.Numbers[0], a.Numbers[1])
		} else {
			w.line("self.%s(%s, %s, %s)", w.use("drag"), on[0], w.quote(a.place()), on[1])
		}
	case "scroll":
		if len(on) > 0 {
			w.line("self.scroll_into_view(%s)", on[0])
		} else {
			w.line("ActionChains(self.driver).scroll_by_amount(0, %.0f).perform()", w.scrollBy(a))
		}
	case "type":
		return w.typeText(on[0], a.Texts[0])
	case "press":
		w.press(a.keys)
	case "select":
		for _, option := range a.Texts {
			w.line("self.select_option_by_text(%s, %s)", on[0], w.text(option))
		}
	case "upload":
		for _, file := range a.Texts {
			w.line("self.choose_file(%s, %s)", on[0], w.text(file))
		}
	case "find":
		w.line(`self.scroll_into_view(self.%s({"text": %s(%s), "visible": True, "nth": 0}))`, w.use("locate"), w.use("like"), w.text(a.Texts[0]))
	case "wait":
		w.line("self.wait_for_element(%s)", on[0])
	case "screenshot":
		w.line("self.save_screenshot(%s)", w.text(a.Texts[0]))
	case "save-state":
		return errors.New("SeleniumBase cannot write Playwright's file of cookies and storage; leave this step out")
	default:
		return unknownVerb(a)
	}
	return nil
}

func (w *seleniumBase) click(a *action, on string) {
	switch {
	case a.Mode == actions.ModeForce:
		w.line("ActionChains(self.driver).click(self.find_element(%s)).perform()", on)
	case len(a.answers) > 0:
		// SeleniumBase's click reads the URL afterwards, and WebDriver dismisses a dialog at any such call.
		w.line("self.find_element(%s).click()", on)
	case w.hovering:
		w.line("self.click(%s, scroll=False)", on)
	default:
		w.line("self.click(%s)", on)
	}
}

// settable matches what a slider, a date, a time or a colour may be given.
var settable = regexp.MustCompile(`^(-?[\d.:TW-]+|#[[:xdigit:]]{6})$`)

func (w *seleniumBase) typeText(on string, text actions.Text) error {
	switch {
	case strings.HasSuffix(text.Value, "\n"):
		return errors.New("SeleniumBase submits text that ends in a line break: leave that off, and add `press Enter`")
	case !text.Secret && settable.MatchString(text.Value):
		w.line("self.%s(%s, %s)", w.use("enter"), on, w.text(text))
	default:
		w.line("self.type(%s, %s)", on, w.text(text))
	}
	return nil
}

func (w *seleniumBase) tab(a *action) {
	switch a.Mode {
	case actions.ModeNew:
		w.line("self.open_new_tab()")
	case actions.ModeClose:
		w.line("self.%s()", w.use("close_tab"))
	default:
		w.line("self.%s(%s)", w.use("go_to_tab"), number(a.Numbers[0]))
	}
}

func (w *seleniumBase) press(keys []string) {
	names := make([]string, len(keys))
	for i, key := range keys {
		if names[i] = w.quote(key); utf8.RuneCountInString(key) > 1 {
			names[i] = "Keys." + strings.ToUpper(regexp.MustCompile(`(\p{Ll})(\p{Lu})`).ReplaceAllString(key, "${1}_$2"))
		}
	}
	calls := ".send_keys(" + names[len(names)-1] + ")"
	for _, modifier := range slices.Backward(names[:len(names)-1]) {
		calls = ".key_down(" + modifier + ")" + calls + ".key_up(" + modifier + ")"
	}
	w.line("ActionChains(self.driver)%s.perform()", calls)
}

func (w *seleniumBase) expect(a *action, at spot) error {
	if a.Mode == actions.ModeHidden && at.own == "" {
		steps, err := w.query.steps(at.parts)
		w.line("self.%s(%s)", w.use("assert_no_match"), steps)
		return err
	}
	// SeleniumBase has no assertion that waits for a tick or for a drop-down's label.
	var further []string
	switch a.Mode {
	case actions.ModeChecked, actions.ModeUnchecked:
		further = []string{fmt.Sprintf(`{"checked": "%t"}`, a.Mode == actions.ModeChecked)}
	case actions.ModeValue:
		further = []string{`{"value": ` + w.text(a.Texts[0]) + "}"}
	}
	on, err := w.expression(at, further...)
	switch {
	case a.Mode == actions.ModeHidden:
		w.line("self.assert_element_not_visible(%s)", on)
	case len(further) > 0:
		w.line("self.assert_element_present(%s)", on) // a styled checkbox hides behind its label
	case a.noText:
		w.line(`self.assert_exact_text("", %s)`, on)
	case a.Mode == actions.ModeText:
		w.line("self.assert_text(%s, %s)", w.text(a.Texts[0]), on)
	case a.wholeURL:
		w.line("self.assert_url(%s)", w.url(a, "BASE_URL"))
	case a.Mode == actions.ModeURL:
		w.line("self.assert_url_contains(%s)", w.text(a.Texts[0]))
	default:
		w.line("self.assert_element(%s)", on)
	}
	return err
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
	code := fmt.Sprintf("%s\n\nclass RecordedTest(BaseCase):\n    def test_%s(self) -> None:\n        self.set_window_size(%d, %d)\n%s%s",
		constants, name, w.Width, w.Height, w.body.String(), w.definitions())
	header := pythonImports(code)
	if w.uses("locate") || w.uses("assert_no_match") {
		code += pythonScript("LOCATE", locatePurpose, locateSource)
	}
	if w.uses("drag") {
		code += pythonScript("DROP_OFFSET", dropPurpose, dropSource)
	}
	if w.uses("lift") {
		code += pythonScript("HANDLE", gripPurpose, gripSource)
	}
	return header + code + "\n\nBaseCase.main(__name__, __file__)\n", nil
}

// pythonScript defines a constant that runs a function in the page through execute_script.
func pythonScript(name, purpose, source string) string {
	const quotes = `"""`
	return fmt.Sprintf("\n\n# This %s.\n%s = r%s\nreturn (%s)(...arguments);\n%[3]s\n", purpose, name, quotes, pageFunction(source))
}

// pythonImports lists what code uses. A script's own text can at worst add one that is not needed.
func pythonImports(code string) string {
	var imports strings.Builder
	for _, need := range [][2]string{
		{"os.environ", "import os\n"},
		{"uuid.", "import uuid\n"},
		{"ActionChains(", "from selenium.webdriver import ActionChains\n"},
		{"Keys.", "from selenium.webdriver import Keys\n"},
		{"WebDriverWait(", "from selenium.webdriver.support.wait import WebDriverWait\n"},
		{"BaseCase", "from seleniumbase import BaseCase\n"},
	} {
		if strings.Contains(code, need[0]) {
			imports.WriteString(need[1])
		}
	}
	return imports.String()
}
