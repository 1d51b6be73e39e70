package selector_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/session/page"
	"dowser/session/selector"
)

// TestMain seeds the property tests, so that a run is repeatable; -rapid.seed tries others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// wellFormed draws selectors that must parse.
func wellFormed() *rapid.Generator[string] {
	text := rapid.Custom(func(t *rapid.T) string {
		quoted, _ := json.Marshal(rapid.StringOfN(rapid.RuneFrom([]rune("aB é'\"\\/>[)\n`$.*\x1b\u2028😀")), 1, 8, -1).Draw(t, "text"))
		return string(quoted)
	})
	css := rapid.StringMatching(`(a|\*|#b|\.c-1x2y3)(\.d|\[e="f g"\]|:visible|:has-text\("h i"\)|:not\(j, \.k\)|:has\(> l\)|:contains\('m'\)){0,2}`)
	complexCSS := rapid.Map(rapid.SliceOfN(css, 1, 3), func(compounds []string) string { return strings.Join(compounds, " > ") })
	piece := rapid.OneOf(complexCSS, rapid.StringMatching(
		`text=[a-z]{1,6}|text="[a-z ]{1,6}"|role=tab(\[name="[a-z]{1,6}"\])?(\[selected\])?|(//(a|\*)(\[@id='b'\]|\[text\(\)="c d"\]|\[2\]){0,2}){1,2}|link=[a-z]{1,6}`))
	chain := rapid.Map(rapid.SliceOfN(piece, 1, 3), func(pieces []string) string { return strings.Join(pieces, " >> ") })
	call := rapid.Custom(func(t *rapid.T) string {
		forms := []string{
			"getByText(%)", "get_by_label(%, exact=True)", "getByRole('tab', {name: %})", "getByTestId(%).nth(2)",
			"locator('li', {hasText: %})", "locator('li').filter({has: page.getByTitle(%)})", "frameLocator('#f').getByAltText(%)",
		}
		return strings.Replace(rapid.SampledFrom(forms).Draw(t, "form"), "%", text.Draw(t, "argument"), 1)
	})
	return rapid.OneOf(chain, rapid.Map(rapid.SliceOfN(call, 1, 3), func(calls []string) string { return "page." + strings.Join(calls, ".") }))
}

// damaged draws selectors as they are while being typed, or after a typing error.
func damaged() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		text := wellFormed().Draw(t, "selector")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		return text[:from] + rapid.StringMatching(`[ "'\\()\[\]{}/:,.>=*é]{0,2}`).Draw(t, "typo") + text[to:]
	})
}

func TestAnyTextParsesOrHasAPlacedFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(damaged(), damaged(), rapid.String()).Draw(t, "text")
		checkParse(t, text)
	})
}

func TestALocatorReadsBackAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sel, err := selector.Parse(wellFormed().Draw(t, "text"))
		if err != nil {
			t.Fatal(err)
		}
		locator := sel.Locator()
		again, err := selector.Parse(locator)
		if err != nil || again.Locator() != locator || page.Defuse(locator) != locator {
			t.Fatalf("%q reads back as %v, %v", locator, again, err)
		}
	})
}

func TestEveryPrefixIsASelector(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sel, err := selector.Parse(wellFormed().Draw(t, "text"))
		if err != nil {
			t.Fatal(err)
		}
		for _, segment := range sel.Segments() {
			prefix := segment.Prefix()
			if again, err := selector.Parse(prefix.String()); err != nil || again.Locator() != prefix.Locator() {
				t.Fatalf("prefix %q, which is %s, reads back as %v, %v", prefix, prefix.Locator(), again, err)
			}
		}
	})
}

func TestAPagesTextStaysTextInEveryProposal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringOfN(rapid.RuneFrom([]rune("a '\"\\/>[)`$\x1b\u202e😀")), 0, 8, -1).Draw(t, "text") + "y"
		subject := selector.Subject{Text: text, Ancestry: []selector.Node{
			{Tag: "button", Role: "button", Name: text, Attributes: map[string]string{"title": text}},
			{Tag: "html"},
		}}
		found := 0
		for _, proposals := range subject.Proposals() {
			for _, p := range proposals {
				if page.Defuse(p.String()) != p.String() {
					t.Fatalf("%q is not safe to print", p)
				}
				if pattern := p.Parts[0].Text; pattern != nil && pattern.Text == text && len(p.Parts) == 1 {
					found++
				}
			}
		}
		if found != 2 {
			t.Fatalf("the text came back whole in %d proposals, want the role's and the text's", found)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(b, `page.getByRole('row').filter({ hasText: 'Teapot' }).locator('td > button.remove:not(.busy)')`)
	}
}
