package actions_test

import (
	"encoding/json"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/session/page"
)

const labPage = `<ul><li>Mug <button>Remove</button></li><li>Teapot <button id="last" disabled>Remove</button></li></ul>
	<div hidden id="undo"><button>Remove again</button></div>`

// labJSON is what outside tools read of the two steps' results.
type labJSON struct {
	Total   int
	Matches []struct {
		Index      int
		Role, Name string
		Reachable  bool
	}
	Selectors []struct{ Selector, Dialect string }
}

func decodeLab(t *testing.T, result *actions.Result) labJSON {
	t.Helper()
	var decoded labJSON
	if err := json.Unmarshal(result.AppendJSON(nil), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestMatchGivesEachMatchItsNumberAndVerdict(t *testing.T) {
	t.Parallel()
	result := open(t, labPage).ok("match text=remove")
	wantEqual(t, result.Message, "3 matches, 1 hidden, for text=remove (playwright)")
	wantParts(t, strings.Join(result.Details, "\n"),
		`✓ [0] button "Remove · Mug" <button>: a click reaches it`,
		`✗ [1] button "Remove · Teapot" <button#last>: disabled`,
		`hidden by div#undo (the hidden attribute)`,
		"Playwright: strict mode violation")
	matches := decodeLab(t, result).Matches
	wantEqual(t, len(matches), 3)
	for i, index := range []int{0, 1, page.Unlisted} {
		wantEqual(t, matches[i].Index, index)
		wantEqual(t, matches[i].Reachable, i == 0)
	}
}

func TestMatchSucceedsWithNoMatchAndSaysWhatIsNear(t *testing.T) {
	t.Parallel()
	result := open(t, labPage).ok("match ul #Last")
	wantParts(t, strings.Join(result.Details, "\n"),
		"longest part that matches: ul (1 match)", `near miss: [1] button "Remove · Teapot"`, "the case differs", "try #last")
	if matches := decodeLab(t, result).Matches; matches == nil || len(matches) > 0 {
		t.Errorf("matches is %v, want an empty list", matches)
	}
}

func TestMatchRefusesUnsupportedSyntax(t *testing.T) {
	t.Parallel()
	open(t, labPage).fails("match li:eq(1)", page.InvalidSelector, ":eq is not supported")
}

func TestEachOfTheSelectorsForANumberCanBePastedIntoAStep(t *testing.T) {
	t.Parallel()
	f := open(t, labPage)
	selectors := decodeLab(t, f.ok("selectors 0")).Selectors
	if len(selectors) < 3 {
		t.Fatalf("got %v", selectors)
	}
	wantParts(t, selectors[0].Selector, "Mug")
	for _, ranked := range selectors {
		found := decodeLab(t, f.ok("match "+ranked.Selector))
		if found.Total != 1 || found.Matches[0].Index != 0 || ranked.Dialect == "" {
			t.Errorf("%+v finds %+v", ranked, found.Matches)
		}
	}
}

func TestAnAmbiguousSelectorListsItsMatchesByNumber(t *testing.T) {
	t.Parallel()
	open(t, labPage).fails("click text=Remove", page.Ambiguous, `[0] button "Remove`, `[1] button "Remove`)
}

func TestMatchTakesAWholeToolCall(t *testing.T) {
	t.Parallel()
	f := open(t, `<button id=menu>Menu</button><a href="#" hidden>Laptops</a>`)
	for _, call := range []string{
		`hover_action(selector="#menu", secondary_selector="a:contains('Laptops')", action="hover_and_click")`,
		`{"name": "hover_action", "arguments": {"selector": "#menu", "secondary_selector": "a"}}`,
	} {
		r := f.ok("match " + call)
		wantEqual(t, r.Message, "1 match for #menu (css)")
		wantParts(t, strings.Join(r.Details, "\n"), "secondary_selector: 1 match, 1 hidden", "hidden (the hidden attribute)")
	}
}

func TestAMissGivesTheNumberOfWhatIsNearest(t *testing.T) {
	t.Parallel()
	open(t, labPage).fails(`click li:has-text("Tea pot") button`, page.NotFound, `nearest is [1] button "Remove · Teapot"`)
}

func TestAWholePlaywrightErrorGivesItsLocator(t *testing.T) {
	const locator = "getByRole('button', { name: 'Pay (now)' }).first()"
	const failure = "Error: locator.click: Timeout 30000ms exceeded.\nCall log:\n  - waiting for " + locator
	for _, rest := range []string{"", " to be visible\n", "\n    - locator resolved to <button>Pay (now)</button>\n  - attempting click action"} {
		wantEqual(t, strings.Join(actions.CallSelectors(failure+rest), "|"), locator)
		wantEqual(t, strings.Join(actions.CallSelectors(strings.ReplaceAll(failure+rest, "\n", " ")), "|"), locator)
	}
}
