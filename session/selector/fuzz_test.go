package selector_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dowser/session/page"
	"dowser/session/selector"
)

// FuzzParse checks that any text has a placed fault, or else prints as a locator that reads back as itself.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`#a > b.c[d="e f" i]:not(.g, h):nth-child(2n + 1 of .a)`,
		`tr:has-text("Tea") :nth-match(a:visible, 2) >> nth=-1`,
		`nav a:contains('A (b)'), :has(> :text-matches("a", "i"))`,
		`(//div)[last() - 1]/following-sibling::*[@id='a' and text()="b"]`,
		`text=/a\/b/i >> "Save" >> visible=true >> xpath=..`,
		`role=button[name*="Save" i][pressed=mixed] >> internal:has="text=a" >> internal:attr=[alt="b"s]`,
		`x-app::shadow &q >> link=It's here`,
		`await expect(page.getByRole('row', { name: /a/i, level: 2 }).filter({ hasNot: page.getByTitle('\u{e9}') })).toBeVisible()`,
		`self.page.frame_locator(r"#f").first.get_by_label(re.compile("\d+", re.I)).or_(page.locator("a")).click()`,
		`self.click_partial_link("Go")`,
		// Each of these once printed as a locator that did not read back.
		`internal:attr=[="a"]`,
		`internal:attr=[1a="a"]`,
		`a:CONTAINS(x) >> internal:control=enter-frame >> b`,
		`a:is(:contains(x)) >> internal:control=enter-frame >> b`,
		`role=heading[level=99999999999]`,
		`:contains(a):contains(b), > c:contains(d)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkParse(t, text) })
}

func checkParse(t rapid.TB, text string) {
	selector.FindMistake(text)
	selector.StringLiteral(text)
	sel, err := selector.Parse(text)
	if fault := page.AsError(err); fault != nil {
		if fault.Kind != page.InvalidSelector || fault.Column < 1 || fault.Column > utf8.RuneCountInString(text)+1 {
			t.Fatalf("got %+v", fault)
		}
		return
	}
	if sel.String() != strings.TrimSpace(text) {
		t.Fatalf("prints as %q", sel)
	}
	sel.IsWords()
	sel.FindsText()
	for _, segment := range sel.Segments() {
		segment.Prefix().Start()
		for _, variant := range segment.Variants() {
			if len(variant.Parts) == 0 || variant.Start() > selector.TopDocument {
				t.Fatalf("has the unusable variant %+v", variant)
			}
			variant.FindsText()
		}
	}
	locator := sel.Locator()
	again, err := selector.Parse(locator)
	if err != nil && (len(locator) > selector.MaxLength || strings.Contains(err.Error(), "nested more than")) {
		return // a locator is longer and deeper than the selector that it spells
	}
	if err != nil || again.Locator() != locator {
		t.Fatalf("%q prints as %q, which reads back as %v, %v", text, locator, again, err)
	}
}
