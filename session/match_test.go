package session_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
	"dowser/session/sessiontest"
)

// closedBox defines <x-box>, whose closed shadow root holds its html attribute.
const closedBox = `<script>customElements.define('x-box', class extends HTMLElement {
	connectedCallback() { this.attachShadow({mode: 'closed'}).innerHTML = this.getAttribute('html') } })</script>`

func parseSelector(t testing.TB, text string) *selector.Selector {
	t.Helper()
	sel, err := selector.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return sel
}

// listedTab opens a scrap of HTML and lists it, as every step does before the next.
func listedTab(t testing.TB, html string) (*session.Tab, *sessiontest.Site) {
	t.Helper()
	s, site := sessiontest.Open(t, html)
	s.Current().Reader.List(t.Context(), false)
	return s.Current(), site
}

func queryAll(t *testing.T, tab *session.Tab, text string) []page.Element {
	t.Helper()
	elements, err := tab.Finder.Query(t.Context(), parseSelector(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return elements
}

func withoutWaiting(t testing.TB) context.Context {
	return session.WithActionOptions(t.Context(), session.ActionOptions{Timeout: new(time.Duration)})
}

func resolveOne(t testing.TB, tab *session.Tab, text string) page.Element {
	t.Helper()
	e, _, err := tab.Finder.Resolve(withoutWaiting(t), parseSelector(t, text), query.Want{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

func resolveFails(t *testing.T, tab *session.Tab, text string, want query.Want, kind page.ErrorKind, parts ...string) page.Error {
	t.Helper()
	e, _, err := tab.Finder.Resolve(withoutWaiting(t), parseSelector(t, text), want)
	if !page.IsKind(err, kind) {
		t.Fatalf("%s: got %v, %v; want %s", text, e, err, kind)
	}
	mustSay(t, err.Error(), parts...)
	return *page.AsError(err)
}

func mustSay(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func wantMatches(t *testing.T, tab *session.Tab, namesBySelector map[string]string) {
	t.Helper()
	for text, want := range namesBySelector {
		var names []string
		for _, e := range queryAll(t, tab, text) {
			names = append(names, e.Name)
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("%s finds %q, want %q", text, got, want)
		}
	}
}

func TestSelectorsCrossFramesAndShadowRoots(t *testing.T) {
	t.Parallel()
	s, site := sessiontest.Open(t, "")
	tab := s.Current()
	inner := site.CrossPage(`<button>Cross</button><iframe srcdoc="<button>Nested</button>"></iframe>`)
	sessiontest.Visit(t, s, site.Page(closedBox+`<button>Top</button><x-box html="<button>Closed</button>"></x-box>
		<p><template shadowrootmode="closed"><button>Parsed</button></template></p><iframe id="f" src="`+inner+`"></iframe>`))
	const all = "Top,Closed,Parsed,Cross,Nested"
	wantMatches(t, tab, map[string]string{
		"button": all, "//button": all, "role=button": all, "text=/^[A-Z]/": all,
		"x-box > button":                       "Closed",
		"x-box::shadow button":                 "Closed",
		"frameLocator('#f').locator('button')": "Cross",
		"frameLocator('#f').frameLocator('iframe').getByRole('button')": "Nested",
		"button >> nth=-1":          "Top",
		"button >> nth=1":           "Closed",
		"(//button)[1]":             "Top",
		":root button":              "Top,Closed,Parsed",
		":root :text('Cross')":      "",
		"getByText('Cross').last()": "Cross",
	})
}

func TestSeleniumBasesSelectors(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<a href="#" style="text-transform: uppercase">Log in</a> <a href="#"> Log
		out </a> <button name="go">Log on</button>`)
	wantMatches(t, tab, map[string]string{
		`link=LOG IN`: "Log in", `link=Log in`: "", `link=Log out`: "Log out", `link=Log on`: "",
		`partial_link=og`: "Log out",
		`name=go`:         "Log on", `&go`: "Log on",
		`a:contains("Log")`: "Log in,Log out", `a:contains("log")`: "", `a:contains("Log out")`: "",
	})
}

func TestResolveWaitsForAMatch(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<button onclick="setTimeout(() => { document.body.innerHTML = '<a href=#>Late</a>' }, 200)">Go</button>`)
	if _, err := tab.Mouse.Click(t.Context(), resolveOne(t, tab, "button"), session.Click{}); err != nil {
		t.Fatal(err)
	}
	if e, _, err := tab.Finder.Resolve(t.Context(), parseSelector(t, "text=late"), query.Want{}); err != nil || e.Name != "Late" {
		t.Errorf("got %v, %v", e, err)
	}
}

func TestSeveralVisibleMatchesAreAmbiguous(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<button hidden>Save it</button><button>Save</button><button>Save all</button>`)
	failure := resolveFails(t, tab, "text=save", query.Want{}, page.Ambiguous, "2 elements", `button "Save"`, `button "Save all"`)
	if len(failure.Matches()) != 2 {
		t.Errorf("lists %v", failure.Matches())
	}
}

func TestAHiddenTwinIsPassedOverAndCounted(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, strings.Repeat(`<button hidden>Old</button>`, 500)+`<button>New</button>`)
	e, others, err := tab.Finder.Resolve(t.Context(), parseSelector(t, "button"), query.Want{})
	if err != nil || e.Name != "New" || others != 500 {
		t.Errorf("got %v, %d others, %v", e, others, err)
	}
}

func TestTheFirstMatchIsTakenEvenIfItIsHidden(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<nav hidden><a href="#">Menu</a></nav><a href="#">Menu</a><button>One</button><button>Two</button>`)
	resolveFails(t, tab, "a", query.Want{First: true}, page.NotVisible, "hidden by nav", "a later one is visible")
	e, others, err := tab.Finder.Resolve(t.Context(), parseSelector(t, "button"), query.Want{First: true})
	if err != nil || e.Name != "One" || others != 1 {
		t.Errorf("got %v, %d others, %v", e, others, err)
	}
}

func TestAHiddenMatchIsOnlyTakenWhenWanted(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<input type="file" style="display: none">`)
	resolveFails(t, tab, "input", query.Want{}, page.NotVisible, `style="display: none"`)
	e, _, err := tab.Finder.Resolve(t.Context(), parseSelector(t, "input"), query.Want{Hidden: true})
	if err != nil || !e.States.Has(page.Hidden) {
		t.Errorf("got %v, %v", e, err)
	}
}

func TestTextInsideAControlStandsForIt(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<button><b>Buy</b> <i>buy now</i></button><div onclick="log(1)"><p>Card</p></div>
		<label for="q"><b>Query</b></label><input id="q">`)
	list := tab.Reader.List(t.Context(), false)
	for index, text := range []string{"text=buy", "getByText('Card')", "text=Query"} {
		if e := list.Number(resolveOne(t, tab, text)); e.Index != index {
			t.Errorf("%s is %v, want number %d", text, e, index)
		}
	}
}

func TestTextInOneOfAListenersItemsIsPressedItself(t *testing.T) {
	t.Parallel()
	tab, site := listedTab(t, `<div style="cursor: pointer" onclick="log(event.target.textContent)"><p>One</p><p>Two</p><p>Three</p></div>`)
	if _, err := tab.Mouse.Click(t.Context(), resolveOne(t, tab, "text=Three"), session.Click{}); err != nil {
		t.Fatal(err)
	}
	site.Expect(t, "Three")
}

func TestAMissNamesWhatIsNearest(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<form><button>Save</button></form>`)
	resolveFails(t, tab, `form >> text="save"`, query.Want{}, page.NotFound,
		"its start, form, matches 1", "the case differs", "try getByRole('button', { name: 'Save', exact: true })")
}

func TestAFaultThatOnlyTheBrowserSeesIsPlaced(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<a href="#">Home</a>`)
	for text, want := range map[string]struct {
		column int
		says   string
	}{
		"a >> text=/(/":         {6, "Invalid regular expression"},
		"nav >> text=/(/":       {8, "Invalid regular expression"},
		"//a/@href":             {1, "not elements"},
		"xpath=count(//a)":      {1, "not elements"},
		"//a[contains(text())]": {1, "XPath"},
	} {
		if failure := resolveFails(t, tab, text, query.Want{}, page.InvalidSelector, want.says); failure.Column != want.column {
			t.Errorf("%s: column %d, want %d", text, failure.Column, want.column)
		}
	}
}

func TestSelectorsReachTheBottomOfADeepPage(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<script>let el = document.documentElement;
		for (let i = 0; i < 1000; i++) el = el.appendChild(document.createElement('div'));
		el.innerHTML = '<button>Deep</button><input type=submit hidden>'</script>`)
	wantMatches(t, tab, map[string]string{"text=deep": "Deep", "div div div:has-text('Deep') > button": "Deep", "div >> role=button": "Deep"})
	ranked, err := tab.Finder.Selectors(t.Context(), resolveOne(t, tab, "button"))
	if err != nil || !slices.ContainsFunc(ranked, func(r selector.Ranked) bool { return r.Basis == "CSS path" }) {
		t.Errorf("got %v, %v", ranked, err)
	}
}

func TestARoleAndANameMayComeFromElementInternals(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<x-save>S</x-save><script>customElements.define('x-save', class extends HTMLElement {
		constructor() { super(); Object.assign(this.attachInternals(), {role: 'switch', ariaLabel: 'Keep'}) } })</script>`)
	wantMatches(t, tab, map[string]string{`role=switch[name="Keep"]`: "Keep"})
}
