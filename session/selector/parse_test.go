package selector_test

import (
	"strings"
	"testing"

	"dowser/session/page"
	"dowser/session/selector"
)

func parse(t testing.TB, text string) *selector.Selector {
	t.Helper()
	sel, err := selector.Parse(text)
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return sel
}

func TestEachDialectReadsAsALocator(t *testing.T) {
	for dialect, cases := range map[selector.Dialect][][2]string{
		selector.CSS: {
			{`  #a > b.c[d="e f" i]:not(.g, h)  `, `locator('#a > b.c[d="e f" i]:not(.g, h)')`},
			{`li:nth-child(2n + 1 of .a)`, `locator('li:nth-child(2n + 1 of .a)')`},
			{`[title="a >> b"]`, `locator('[title="a >> b"]')`},
			{`#\31 a.sm\:flex`, `locator('#\\31 a.sm\\:flex')`},
			{`page.locator`, `locator('page.locator')`},
		},
		selector.XPath: {
			{`//a[contains(., "it's") and not(@b)]/..`, `locator('//a[contains(., "it\'s") and not(@b)]/..')`},
			{`(//div)[last() - 1]/following-sibling::*`, `locator('xpath=(//div)[last() - 1]/following-sibling::*')`},
			{`/html/body | .//p[text()='a']`, `locator('xpath=/html/body | .//p[text()=\'a\']')`},
		},
		selector.Playwright: {
			{`text=Don't save >> nth=-1`, `getByText('Don\'t save').last()`},
			{`text="Save"`, `locator('text="Save"')`},
			{`'Save'`, `locator('text="Save"')`},
			{`text=/a\/b/i`, `getByText(/a\/b/i)`},
			{`role=button[name="Save"][pressed]`, `getByRole('button', { name: 'Save', exact: true, pressed: true })`},
			{`role=link[name="a.b" i]`, `getByRole('link', { name: /^\s*a\.b\s*$/i })`},
			{`internal:role=link[name="Home"i] >> internal:has-text="x"i`, `getByRole('link', { name: 'Home' }).filter({ hasText: 'x' })`},
			{`css=li >> visible=true >> xpath=..`, `locator('li').filter({ visible: true }).locator('xpath=..')`},
			{`data-testid=pay`, `locator('[data-testid="pay"]')`},
			{`a:has-text("x"):visible`, `locator('a:has-text("x"):visible')`},
			{`:nth-match(a, b, 2)`, `locator(':nth-match(a, b, 2)')`},
			{`await page.getByRole("button", {name: /save/i}).click();`, `getByRole('button', { name: /save/i })`},
			{`page.get_by_role("heading", name=re.compile("\d+", re.I), level=2).first`, `getByRole('heading', { name: /\d+/i, level: 2 }).first()`},
			{`self.page.get_by_label("E-mail", exact=True).fill("a")`, `getByLabel('E-mail', { exact: true })`},
			{"page.frameLocator(`#f`).first().getByTestId('x')", `locator('#f').first().contentFrame().getByTestId('x')`},
			{`page.locator("#f").content_frame.get_by_alt_text("\u00e9")`, `frameLocator('#f').getByAltText('é')`},
			{`locator('text=Save', { "hasNot": page.getByTitle('t') })`, `getByText('Save').filter({ hasNot: page.getByTitle('t') })`},
			{`await expect(page.getByText('a').or(page.getByText('b'))).toBeVisible()`, `getByText('a').or(page.getByText('b'))`},
			{`page.click("text=Go", timeout=5)`, `getByText('Go')`},
			{`const go = await page.getByText('Go');`, `getByText('Go')`},
			{`self.go = page.get_by_text('Go')`, `getByText('Go')`},
			{`- waiting for getByText('Go') to be visible`, `getByText('Go')`},
			{`text = Save(s)`, `getByText('Save(s)')`},
		},
		selector.SeleniumBase: {
			{`nav a:contains('A (b)')`, `locator('nav a').filter({ hasText: /A\s+\(b\)/ })`},
			{`tr:contains(Tea) > td`, `locator('tr:has-text("Tea") > td')`},
			{`link=It's here`, `locator('a').filter({ hasText: /^\s*It's\s+here\s*$/ })`},
			{`partial_link=a/b`, `locator('a').filter({ hasText: /a\/b/ })`},
			{`name=q`, `locator('[name="q"]')`},
			{`x-app::shadow x-bar::shadow #go`, `locator('x-app').locator('x-bar').locator('#go')`},
			{`self.click("#go")`, `locator('#go')`},
			{`self.click_partial_link("Go")`, `locator('a').filter({ hasText: /Go/ })`},
		},
	} {
		for _, c := range cases {
			sel := parse(t, c[0])
			if sel.Dialect != dialect || sel.Locator() != c[1] || sel.String() != strings.TrimSpace(c[0]) {
				t.Errorf("%s\n got %s %s\nwant %s %s", sel, sel.Dialect, sel.Locator(), dialect, c[1])
			}
		}
	}
}

func TestAFaultIsPlacedAndNamed(t *testing.T) {
	// Each selector has a ‸ before the character that is at fault.
	for marked, want := range map[string]string{
		`‸`:                                     "expected a CSS selector",
		`div >‸`:                                "ends",
		`div >> ‸`:                              "ends",
		`é[a=‸1]`:                               "digit",
		`a[href=‸"x]`:                           "never closed",
		`a[href‸`:                               `expected "]"`,
		`li‸:eq(2)`:                             "nth=0",
		`a‸:right-of(b)`:                        ":right-of is not supported",
		`a‸::before`:                            "pseudo-element",
		`a:has-text(‸Save)`:                     "in quotes",
		`a‸)`:                                   "unexpected",
		`//a[@b=‸]`:                             "expected a name or a value",
		`//a[‸ends-with(., 'x')]`:               "XPath 1.0",
		`//a/‸sibling::b`:                       "not an axis",
		`‸_react=App`:                           "_react= is not supported",
		`text=‸`:                                "a value",
		`text=‸"Save`:                           "never closed",
		`text=/a/‸x`:                            "flags",
		`‸nth=0`:                                "nothing has been selected",
		`a >> nth=‸x`:                           "whole number",
		`role=button[‸nam="x"]`:                 "not supported on a role",
		`x-app::shadow‸`:                        "ends",
		`  getByRole('button', { ‸nme: 'x' })`:  "not supported on a role",
		`getByText('a', { ‸exct: true })`:       "does not take",
		`page.getByText(‸label)`:                "in quotes",
		`page.getByText('a').‸parent()`:         "parent() is not supported",
		`page.locator('[a=\'b\']‸:foo')`:        ":foo is not supported",
		`page.frameLocator('#f')‸`:              "inside the frame",
		"page.getByText(`a‸${b}`)":              "cannot know",
		`page.getByText('a'‸`:                   `expected ")"`,
		`‸` + strings.Repeat("a", 20000):        "longer than",
		strings.Repeat(":is(", 31) + "‸a:is(b)": "nested",
	} {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := selector.Parse(before + after)
		fault := page.AsError(err)
		column := len([]rune(strings.TrimRight(before+after[:min(1, len(after))], " "))) + 1 - min(1, len(after))
		if fault == nil || fault.Kind != page.InvalidSelector || fault.Column != column || !strings.Contains(fault.Error(), want) {
			t.Errorf("%.60s: got %+v, want %q at column %d", marked, fault, want, column)
		}
	}
}

func TestAdviceIsKeptApartFromTheFault(t *testing.T) {
	for _, text := range []string{`li:eq(2)`, `#1a`, `_react=App`, `role=tab[nam=x]`, `//svg:a`, "getByText(`${a}`)", `getByText('a').parent()`, `[a=“b”]`} {
		_, err := selector.Parse(text)
		if fault := page.AsError(err); fault == nil || len(fault.Advice) != 1 || strings.Contains(fault.Cause(page.Audience{}), ";") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAStringLiteralIsReadAsPythonWould(t *testing.T) {
	for literal, want := range map[string]string{
		`'it\'s \"so\"\n'`:                  "it's \"so\"\n",
		`"#a\:b \31 C:\users"`:              `#a\:b \31 C:\users`,
		`r'\n\''`:                           `\n\'`,
		`"a\/b"`:                            "a/b",
		`'\xe9\u00e9\ud83d\ude00\u{1F600}'`: "éé😀😀",
	} {
		if got, length, closed := selector.StringLiteral(literal + ", 'next'"); got != want || length != len(literal) || !closed {
			t.Errorf("%s is %q, of %d bytes (closed: %t)", literal, got, length, closed)
		}
	}
	if _, _, closed := selector.StringLiteral(`'a\'`); closed {
		t.Error("an escaped quote closes the string")
	}
}
