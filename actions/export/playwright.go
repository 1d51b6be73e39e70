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
		credentials := fmt.Sprintf("{ username: %s, password: %s }", w.text(a.login.User), w.text(a.login.Password))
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
		answers[i] = fmt.Sprintf("{ accept: %t }", answer.Answer == actions.ModeAccept)
		if answer.Text != nil {
			answers[i] = "{ accept: true, text: " + w.text(*answer.Text) + " }"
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
	switch args := a.Args.(type) {
	case *actions.Visit:
		w.line("await page.goto(%s);", w.text(args.URL))
	case *actions.Back:
		w.line("await page.goBack();")
	case *actions.Forward:
		w.line("await page.goForward();")
	case *actions.Reload:
		w.line("await page.reload();")
	case *actions.Stop:
		w.line("await page.evaluate(() => window.stop());")
	case *actions.Set:
		w.line("await page.setViewportSize({ width: %d, height: %d });", a.size[0], a.size[1])
	case *actions.Tab:
		w.tab(args)
	case *actions.Click, *actions.DoubleClick, *actions.RightClick, *actions.Hover:
		w.point(a, on[0])
	case *actions.Drag:
		if args.Place == actions.ModeBy {
			w.line("await %s(%s, %s, %s);", w.use("dragBy"), on[0], number(args.X), number(args.Y))
		} else {
			w.line("await %s(%s, %s, %s);", w.use("drag"), on[0], w.quote(dropPlace(args)), on[1])
		}
	case *actions.Scroll:
		if len(on) > 0 {
			w.line("await %s.scrollIntoViewIfNeeded();", on[0])
		} else {
			w.line("await page.mouse.wheel(0, %s);", number(a.scrollBy(args)))
		}
	case *actions.Type:
		w.line("await %s(%s, %s);", w.use("enter"), on[0], w.text(args.Text))
	case *actions.Press:
		w.line("await page.keyboard.press(%s);", w.quote(strings.Replace(strings.Join(a.keys, "+"), " ", "Space", 1)))
	case *actions.Select:
		w.line("await %s(%s, %s);", w.use("choose"), on[0], w.texts(args.Options))
	case *actions.Upload:
		w.line("await %s(%s, [%s]);", w.use("upload"), on[0], w.texts(args.Files))
	case *actions.Find:
		w.line("await page.getByText(%s).filter({ visible: true }).first().scrollIntoViewIfNeeded();", w.text(args.Text))
	case *actions.Wait:
		w.line("await %s.waitFor();", on[0])
	case *actions.Expect:
		w.expect(a, args, append(on, "page.locator('body')")[0])
	case *actions.Screenshot:
		w.line("await page.screenshot({ path: %s });", w.text(args.File))
	case *actions.SaveState:
		w.line("await page.context().storageState({ path: %s });", w.text(args.File))
	default:
		return unknownVerb(a)
	}
	return nil
}

func (w *playwright) point(a *action, on string) {
	method := map[string]string{"click": "click", "double-click": "dblclick", "right-click": "click", "hover": "hover"}[a.Verb().Name]
	options := ""
	switch {
	case a.Is[*actions.RightClick]():
		options = "{ button: 'right' }"
	case a.forced():
		options = "{ force: true }"
	}
	if a.onText() {
		w.line("await %s(%s, %s);", w.use("point"), on, strings.TrimSuffix(w.quote(method)+", "+options, ", "))
	} else {
		w.line("await %s.%s(%s);", on, method, options)
	}
}

func (w *playwright) tab(tab *actions.Tab) {
	switch tab.Action {
	case actions.ModeNew:
		w.line("page = await page.context().newPage();")
	case actions.ModeClose:
		w.line("page = await %s(page);", w.use("closeTab"))
	default:
		w.use("numberTabs")
		w.line("page = await tab(%s);", number(float64(tab.Number)))
	}
}

func (w *playwright) expect(a *action, expect *actions.Expect, on string) {
	switch {
	case expect.Check == actions.ModeHidden && a.inEveryFrame():
		w.line("await %s(page, (page) => %s);", w.use("expectHidden"), on)
	case expect.Check == actions.ModeHidden:
		w.line("await expect(%s.filter({ visible: true })).toHaveCount(0);", on)
	case a.noText:
		w.line("await expect(%s).toHaveText('', { useInnerText: true });", on)
	case expect.Check == actions.ModeText:
		w.line("await expect(%s).toContainText(%s, { useInnerText: true });", on, w.text(expect.Text))
	case a.dropDown:
		w.line("await expect.poll(() => %s(%s)).toBe(%s);", w.use("shownValue"), on, w.text(expect.Text))
	case expect.Check == actions.ModeValue:
		w.line("await expect(%s).toHaveValue(%s);", on, w.text(expect.Text))
	case a.wholeURL:
		w.line("await expect(page).toHaveURL(%s);", w.text(expect.Text))
	case expect.Check == actions.ModeURL:
		w.line("await expect.poll(() => page.url()).toContain(%s);", w.text(expect.Text))
	default:
		w.line("await expect(%s).%s();", on, map[actions.Mode]string{
			actions.ModeVisible: "toBeVisible", actions.ModeChecked: "toBeChecked", actions.ModeUnchecked: "not.toBeChecked",
		}[expect.Check])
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
