package export

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"dowser/actions"
)

//go:embed helpers/playwright.ts
var playwrightHelpers string

type playwright struct {
	program
	credentials string
}

func newPlaywright(p *plan) *playwright {
	return &playwright{plan: p, depth: 1,
		comment: "//", indent: "  ", secret: "env(%s)", helpers: playwrightHelpers,
		quote: func(text string) string { return quoteIn('\'', '"', text) }}
}

func (w *playwright) action(a *action) error {
	w.remarks(a.Comments)
	if a.login != nil {
		credentials := fmt.Sprintf("{ username: %s, password: %s }", w.text(a.login[0]), w.text(a.login[1]))
		if w.credentials != "" && w.credentials != credentials {
			return errors.New("this step asks for a second HTTP login, and a Playwright test has one")
		}
		w.credentials = credentials
	}
	if len(a.answers) == 0 {
		return w.act(a)
	}
	answers := make([]string, len(a.answers))
	for i, answer := range a.answers {
		answers[i] = fmt.Sprintf("{ accept: %t }", answer.Mode == actions.ModeAccept)
		if len(answer.Texts) > 0 {
			answers[i] = "{ accept: true, text: " + w.text(answer.Texts[0]) + " }"
		}
	}
	w.line("await %s(page, [%s], async () => {", w.use("answering"), strings.Join(answers, ", "))
	w.depth++
	err := w.act(a)
	w.depth--
	w.line("});")
	return err
}

func (w *playwright) settle(a *action) {
	w.use("watchRequests")
	w.line("await settle(%d);", a.quiet())
}

func (w *playwright) act(a *action) error {
	on := make([]string, len(a.selectors))
	for i, s := range a.selectors {
		on[i] = "page." + s.Locator()
	}
	switch a.Verb {
	case "visit":
		w.line("await page.goto(%s);", w.text(a.Texts[0]))
	case "back":
		w.line("await page.goBack();")
	case "forward":
		w.line("await page.goForward();")
	case "reload":
		w.line("await page.reload();")
	case "stop":
		w.line("await page.evaluate(() => window.stop());")
	case "set":
		w.line("await page.setViewportSize({ width: %d, height: %d });", a.size[0], a.size[1])
	case "tab":
		w.tab(a)
	case "click", "double-click", "right-click", "hover":
		w.point(a, on[0])
	case "drag":
		if a.Mode == actions.ModeBy {
			w.line("await %s(%s, %s, %s);", w.use("dragBy"), on[0], number(a.Numbers[0]), number(a.Numbers[1]))
		} else {
			w.line("await %s(%s, %s, %s);", w.use("drag"), on[0], w.quote(a.place()), on[1])
		}
	case "scroll":
		if len(on) > 0 {
			w.line("await %s.scrollIntoViewIfNeeded();", on[0])
		} else {
			w.line("await page.mouse.wheel(0, %s);", number(a.scrollBy()))
		}
	case "type":
		w.line("await %s(%s, %s);", w.use("enter"), on[0], w.text(a.Texts[0]))
	case "press":
		w.line("await page.keyboard.press(%s);", w.quote(strings.Replace(strings.Join(a.keys, "+"), " ", "Space", 1)))
	case "select":
		w.line("await %s(%s, %s);", w.use("choose"), on[0], w.texts(a.Texts))
	case "upload":
		w.line("await %s(%s, [%s]);", w.use("upload"), on[0], w.texts(a.Texts))
	case "find":
		w.line("await page.getByText(%s).filter({ visible: true }).first().scrollIntoViewIfNeeded();", w.text(a.Texts[0]))
	case "wait":
		w.line("await %s.waitFor();", on[0])
	case "expect":
		w.expect(a, append(on, "page.locator('body')")[0])
	case "screenshot":
		w.line("await page.screenshot({ path: %s });", w.text(a.Texts[0]))
	case "save-state":
		w.line("await page.context().storageState({ path: %s });", w.text(a.Texts[0]))
	default:
		return unknownVerb(a)
	}
	return nil
}

func (w *playwright) point(a *action, on string) {
	method := map[string]string{"click": "click", "double-click": "dblclick", "right-click": "click", "hover": "hover"}[a.Verb]
	options := ""
	switch {
	case a.Verb == "right-click":
		options = "{ button: 'right' }"
	case a.Mode == actions.ModeForce:
		options = "{ force: true }"
	}
	if a.onText() {
		w.line("await %s(%s, %s);", w.use("point"), on, strings.TrimSuffix(w.quote(method)+", "+options, ", "))
	} else {
		w.line("await %s.%s(%s);", on, method, options)
	}
}

func (w *playwright) tab(a *action) {
	switch a.Mode {
	case actions.ModeNew:
		w.line("page = await page.context().newPage();")
	case actions.ModeClose:
		w.line("page = await %s(page);", w.use("closeTab"))
	default:
		w.use("numberTabs")
		w.line("page = await tab(%s);", number(a.Numbers[0]))
	}
}

func (w *playwright) expect(a *action, on string) {
	switch {
	case a.Mode == actions.ModeHidden && a.inEveryFrame():
		w.line("await %s(page, (page) => %s);", w.use("expectHidden"), on)
	case a.Mode == actions.ModeHidden:
		w.line("await expect(%s.filter({ visible: true })).toHaveCount(0);", on)
	case a.noText:
		w.line("await expect(%s).toHaveText('', { useInnerText: true });", on)
	case a.Mode == actions.ModeText:
		w.line("await expect(%s).toContainText(%s, { useInnerText: true });", on, w.text(a.Texts[0]))
	case a.dropDown:
		w.line("await expect.poll(() => %s(%s)).toBe(%s);", w.use("shownValue"), on, w.text(a.Texts[0]))
	case a.Mode == actions.ModeValue:
		w.line("await expect(%s).toHaveValue(%s);", on, w.text(a.Texts[0]))
	case a.wholeURL:
		w.line("await expect(page).toHaveURL(%s);", w.text(a.Texts[0]))
	case a.Mode == actions.ModeURL:
		w.line("await expect.poll(() => page.url()).toContain(%s);", w.text(a.Texts[0]))
	default:
		w.line("await expect(%s).%s();", on, map[string]string{
			actions.ModeVisible: "toBeVisible", actions.ModeChecked: "toBeChecked", actions.ModeUnchecked: "not.toBeChecked",
		}[a.Mode])
	}
}

func (w *playwright) finish() (string, error) {
	w.remarks(w.closing)
	settings := w.settings()
	helpers := w.definitions()
	if source := w.routinesSource(); source != "" {
		helpers += "\n" + w.about("routines", routinesPurpose) + "const routines = new Function(String.raw`return " + source + "`)() as Routines;\n"
	}
	imports := []string{"expect", "test"}
	for _, name := range []string{"Dialog", "ElementHandle", "FileChooser", "Frame", "JSHandle", "Locator", "Page", "Request"} {
		if strings.Contains(helpers, ": "+name) || strings.Contains(helpers, " as "+name) {
			imports = append(imports, "type "+name)
		}
	}
	start := ""
	// Playwright gives a whole test 30 seconds.
	if steps := len(w.actions); steps > 10 {
		start += fmt.Sprintf("  test.setTimeout(%d_000);\n", 3*steps)
	}
	if w.uses("numberTabs") {
		start += "  const tab = numberTabs(page);\n"
	}
	if w.uses("watchRequests") {
		start += "  const settle = watchRequests(page);\n"
	}
	return fmt.Sprintf("import { %s } from '@playwright/test';\n\ntest.use({\n  %s,\n});\n\ntest(%s, async ({ page }) => {\n%s%s});\n%s",
		strings.Join(imports, ", "), strings.Join(settings, ",\n  "), w.quote(w.title()), start, w.body.String(), helpers), nil
}

func (w *playwright) settings() []string {
	var settings []string
	switch base, needed := w.base(); {
	case !needed:
	case base == "":
		settings = append(settings, "baseURL: "+w.variable(baseURLVariable))
	default:
		settings = append(settings, "baseURL: process.env."+baseURLVariable+" ?? "+w.quote(base))
	}
	settings = append(settings, fmt.Sprintf("viewport: { width: %d, height: %d }", w.Width, w.Height))
	if w.State != "" {
		settings = append(settings, "storageState: "+w.quote(w.State))
	}
	if w.credentials != "" {
		settings = append(settings, "httpCredentials: "+w.credentials)
	}
	return settings
}
