package export

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
)

//go:embed helpers/playwright.ts
var playwrightHelpers string

// Playwright gives a whole test 30 seconds, which does for this many steps.
const stepsInDefaultTimeout, secondsPerStep = 10, 3

type playwright struct {
	*program
	credentials string
}

func newPlaywright(p *program) framework {
	p.depth, p.language = 1, language{
		comment: "//", indent: "  ", secret: "env(%s)", helpers: playwrightHelpers,
		quote:   func(text string) string { return quoteIn('\'', '"', text) },
		baseURL: "process.env." + baseURLVariable + " ?? %s", answer: "{ accept: %t%s }",
		statements: statements{
			visit:          "await page.goto($url);",
			back:           "await page.goBack();",
			forward:        "await page.goForward();",
			reload:         "await page.reload();",
			stop:           "await page.evaluate(() => window.stop());",
			setViewport:    "await page.setViewportSize({ width: $x, height: $y });",
			newTab:         "page = await page.context().newPage();",
			closeTab:       "page = await closeTab(page);",
			goToTab:        "page = await tab($number);",
			click:          pointing{"await $target.click();", "await point($target, 'click');"},
			doubleClick:    pointing{"await $target.dblclick();", "await point($target, 'dblclick');"},
			rightClick:     pointing{"await $target.click({ button: 'right' });", "await point($target, 'click', { button: 'right' });"},
			hover:          pointing{"await $target.hover();", "await point($target, 'hover');"},
			forceClick:     "await $target.click({ force: true });",
			drag:           "await drag($target, $place, $destination);",
			dragBy:         "await dragBy($target, $x, $y);",
			scrollTo:       "await $target.scrollIntoViewIfNeeded();",
			scrollBy:       "await page.mouse.wheel(0, $y);",
			enter:          "await enter($target, $text);",
			press:          "await page.keyboard.press($keys);",
			choose:         "await choose($target, $text);",
			upload:         "await upload($target, [$text]);",
			findText:       "await page.getByText($text).filter({ visible: true }).first().scrollIntoViewIfNeeded();",
			wait:           "await $target.waitFor();",
			screenshot:     "await page.screenshot({ path: $text });",
			saveState:      "await page.context().storageState({ path: $text });",
			settle:         "await settle($milliseconds);",
			visible:        "await expect($target).toBeVisible();",
			hidden:         "await expect($target.filter({ visible: true })).toHaveCount(0);",
			hiddenInFrames: "await expectHidden(page, (page) => $target);",
			checked:        "await expect($target).toBeChecked();",
			unchecked:      "await expect($target).not.toBeChecked();",
			hasText:        "await expect($target).toContainText($text, { useInnerText: true });",
			hasNoText:      "await expect($target).toHaveText('', { useInnerText: true });",
			hasValue:       "await expect($target).toHaveValue($text);",
			hasChoice:      "await expect.poll(() => shownValue($target)).toBe($text);",
			isURL:          "await expect(page).toHaveURL($url);",
			inURL:          "await expect.poll(() => page.url()).toContain($url);",
		},
	}
	return &playwright{program: p}
}

func (w *playwright) action(a *action) error {
	if a.login != nil {
		credentials := fmt.Sprintf("{ username: %s, password: %s }", w.text(a.login.User), w.text(a.login.Password))
		if w.credentials != "" && w.credentials != credentials {
			return errors.New("this step asks for a second HTTP login, and a Playwright test has one")
		}
		w.credentials = credentials
	}
	v := values{"target": "page.locator('body')", "keys": w.quote(strings.Replace(strings.Join(a.keys, "+"), " ", "Space", 1))}
	for i, s := range a.selectors {
		v[selectorName(i)] = "page." + s.Locator()
	}
	if len(a.answers) > 0 {
		w.line("await %s(page, [%s], async () => {", w.use("answering"), w.answers(a))
		w.depth++
		defer func() { w.depth--; w.line("});") }()
	}
	return w.statement(a, v)
}

func (w *playwright) finish() (string, error) {
	settings := w.settings()
	helpers := w.definitions()
	imports := []string{"expect", "test"}
	for _, name := range []string{"Dialog", "ElementHandle", "FileChooser", "Frame", "JSHandle", "Locator", "Page", "Request"} {
		if strings.Contains(helpers, ": "+name) || strings.Contains(helpers, " as "+name) {
			imports = append(imports, "type "+name)
		}
	}
	start := ""
	if steps := len(w.actions); steps > stepsInDefaultTimeout {
		start += fmt.Sprintf("  test.setTimeout(%d_000);\n", secondsPerStep*steps)
	}
	if w.uses("tab") {
		start += "  const tab = numberTabs(page);\n"
	}
	if w.uses("settle") {
		start += "  const settle = watchRequests(page);\n"
	}
	helpers += w.carried("const %s = new Function('return ' + %s)() as Routines;", "routines", routinesPurpose, w.routinesSource())
	return fmt.Sprintf("import { %s } from '@playwright/test';\n\ntest.use({\n  %s,\n});\n\ntest(%s, async ({ page }) => {\n%s%s});\n%s",
		strings.Join(imports, ", "), strings.Join(settings, ",\n  "), w.quote(w.title()), start, w.body.String(), helpers), nil
}

func (w *playwright) settings() []string {
	var settings []string
	if site := w.siteURL(); site != "" {
		settings = append(settings, "baseURL: "+site)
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
