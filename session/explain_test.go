package session_test

import (
	"fmt"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/query"
)

func matchNow(t testing.TB, tab *session.Tab, text string) *query.Matching {
	t.Helper()
	m, err := tab.Finder.Match(t.Context(), parseSelector(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return m
}

// obstaclesPage has a button for each thing that can be in a click's way.
const obstaclesPage = closedBox + `<style>
	.shut, .other { display: none } @media (min-width: 1px) { .veil { visibility: hidden } }
	.menu ul { display: none } .menu:hover ul { display: block }
	.spot { position: relative; display: inline-block } .spot i { position: absolute; inset: 0 } .spot .dot { inset: 0 40% }
	iframe { height: 40px }
	</style>
	<button id="plain">Plain</button> <button id="off" disabled>Off</button>
	<div class="shut"><p hidden><button id="shut">A</button></p></div>
	<div class="veil"><p><button id="veiled">B</button></p></div>
	<details id="more"><button id="folded">C</button></details>
	<div class="menu">Products<ul><li><a id="item" href="#">Laptops</a></li></ul></div>
	<span class="spot"><button id="covered">Covered</button><i id="promo"></i></span>
	<span class="spot"><button id="dotted">Partly covered</button><i class="dot"></i></span>
	<div inert id="asleep"><button id="inert">D</button></div>
	<div id="drawer" style="height: 0; overflow: hidden"><button id="clipped">E</button></div>
	<button id="deaf" style="pointer-events: none">F</button> <a id="empty" href="#"></a>
	<button id="parked" style="position: absolute; left: -999px">G</button>
	<button id="faint" style="opacity: 0">H</button>
	<a class="twin" hidden href="#">Twin</a><a class="twin" href="#">Twin</a>
	<x-box html="<button id=closed>I</button>"></x-box>
	<span id="host"><template shadowrootmode="open"><button id="open">J</button></template></span>
	<iframe id="pay" srcdoc="<button id=framed>K</button>"></iframe>
	<iframe class="veil" srcdoc="<button id=unseen>L</button>"></iframe>
	<span class="spot"><iframe srcdoc="<button id=under>M</button>"></iframe><i id="glass"></i></span>
	<button id="far" style="display: block; margin-top: 2000px">N</button>
	<span class="spot"><button id="far-covered">O</button><i id="sticker"></i></span>
	<span class="spot"><i></i><button id="far-raised" style="position: relative">P</button></span>`

func TestEachMatchHasAVerdict(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, obstaclesPage)
	for reachable, verdicts := range map[bool]map[string]string{
		true: {
			"#plain":      "a click reaches it",
			"#dotted":     "a click reaches it",
			"#far":        "off screen",
			"#far-raised": "off screen",
			"#closed":     "in the closed shadow root of x-box",
			"#framed":     "a click reaches it; in frame iframe#pay",
		},
		false: {
			"#off":         "disabled",
			"#shut":        "hidden by div.shut (.shut, .other { display: none })",
			"#veiled":      "hidden by div.veil (.veil { visibility: hidden })",
			"#folded":      "hidden by details#more (it is closed)",
			"#item":        `hidden by ul (.menu ul { display: none }); shown only on hover over clickable "Products"`,
			"#covered":     "covered by i#promo",
			"#inert":       "made inert by div#asleep",
			"#clipped":     "div#drawer",
			"#deaf":        "pointer-events: none",
			"#empty":       "it has no size",
			"#parked":      "outside the page",
			"#unseen":      "hidden by iframe.veil",
			"#far-covered": "covered by i#sticker",
			"#under":       "covered by i#glass",
		},
	} {
		for text, want := range verdicts {
			m := matchNow(t, tab, text)
			if len(m.Matches) != 1 || m.Matches[0].Reachable != reachable || !strings.Contains(m.Matches[0].Verdict, want) {
				t.Errorf("%s: got %+v, want %q", text, verdictsOf(m), want)
			}
		}
	}
}

func verdictsOf(m *query.Matching) []string {
	var verdicts []string
	for _, match := range m.Matches {
		verdicts = append(verdicts, match.Verdict)
	}
	return verdicts
}

func TestWhatWouldStopOtherToolsIsSaid(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, obstaclesPage)
	for text, want := range map[string][]string{
		"#plain":              nil,
		"#host::shadow #open": {"Playwright: does not read SeleniumBase's syntax; write locator('#host').locator('#open')"},
		"page.frameLocator('#pay').getByText('K')": nil,
		"#framed":                        {"Playwright: finds nothing: the match is in frame iframe#pay", "switch_to_frame"},
		"#closed":                        {"Playwright: finds nothing: the match is in a closed", "SeleniumBase: finds nothing: the match is in a closed"},
		"#open":                          {"SeleniumBase: finds nothing: the match is in the shadow root of span#host"},
		"//*[@id='open']":                {"its XPath does not enter", "only through ::shadow"},
		"#dotted":                        {"i.dot intercepts pointer events", "covered by i.dot"},
		".twin":                          {"strict mode violation: 2 elements match, 1 of them hidden", "first of 2 matches, which is hidden"},
		"#faint":                         {"SeleniumBase: waits until its timeout"},
		"#off":                           {"to be enabled", "disabled"},
		"text=Plain":                     {"SeleniumBase: reads text= as a link's whole text"},
		"/html/body/button[@id='plain']": {"Playwright: reads this as CSS"},
	} {
		stops := matchNow(t, tab, text).Stops
		if len(stops) != len(want) {
			t.Errorf("%s: got %v, want %q", text, stops, want)
			continue
		}
		for i, stop := range stops {
			mustSay(t, stop.String(), want[i])
		}
	}
}

func TestMatchingNeverScrolls(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, obstaclesPage)
	matchNow(t, tab, "#far")
	if verdict := matchNow(t, tab, "#plain").Matches[0].Verdict; verdict != "a click reaches it" {
		t.Errorf("the top of the page is now %q", verdict)
	}
}

func TestAMissShowsItsLongestMatchingPartAndNearMisses(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<nav id="top"><a href="#">Sign  in</a><a href="#" hidden>Admin</a></nav>
		<div class="Card_body__z9Y8x"><button class="buy css-9z8y7x" id="checkout">Check out</button></div>
		<div onclick="log(1)">Gift card</div><input placeholder="Search"><input type="checkbox" aria-label="Agree">
		<table><tr><td>Teapot</td><td><button>Remove</button></td></tr></table><iframe id="pay" srcdoc="<button id=go>Pay</button>"></iframe>`)
	for _, c := range []struct{ selector, partial, near, reason string }{
		{`nav#top > a:text-is("sign in")`, `nav#top > a`, "Sign in", `the case differs: the text is "Sign in"`},
		{`a:contains("Sign in")`, `a`, "Sign in", `the white space differs: the text is "Sign  in"`},
		{`//nav/a[text()='Sign in']`, `//nav/a`, "Sign in", "white space"},
		{`text=Checkout`, ``, "Check out", "white space"},
		{`link=Sign`, ``, "Sign in", "only part"},
		{`.Card_body__a1B2c button`, ``, "Check out", `generated part has changed: the class is "Card_body__z9Y8x"`},
		{`button.css-1a2b3c`, `button`, "Check out", "generated part"},
		{`#chekcout`, ``, "Check out", `nearly the same: the id is "checkout"`},
		{`//button[@id="Checkout"]`, `//button`, "Check out", "case"},
		{`a.buy`, `a`, "Check out", "another tag"},
		{`nav .buy`, `nav`, "Check out", "not at that place from nav"},
		{`Check out`, ``, "Check out", "without text="},
		{`page.getByRole('button', { name: 'Sign in' })`, `getByRole('button')`, "Sign in", "it is a link, not a button"},
		{`role=button[name="Gift card"]`, `role=button`, "Gift card", "is no button"},
		{`getByRole('link', { name: 'Admin' })`, `getByRole('link')`, "Admin", "hidden"},
		{`getByRole('checkbox', { checked: true })`, `getByRole('checkbox')`, "Agree", "state"},
		{`getByLabel('Search')`, ``, "Search", "but not its label"},
		{`getByRole('row').filter({ hasText: 'Tea pot' }).getByRole('button')`, `getByRole('row')`, "Remove", "white space"},
		{`#pay >> #go`, `#pay`, "Pay", "frameLocator"},
		{`#pay button`, `#pay`, "Pay", "frameLocator"},
		{`//nav/button[@id='checkout']`, `//nav`, "Check out", "not at that place from //nav"},
		{`getByTestId('checkout')`, ``, "Check out", "that is its id"},
		{`input[title="Search"]`, `input`, "Search", "that is its placeholder"},
	} {
		m := matchNow(t, tab, c.selector)
		partial := ""
		if m.Partial != nil {
			partial = m.Partial.Selector
		}
		if m.Total != 0 || partial != c.partial || len(m.Near) == 0 || m.Near[0].Name != c.near || !strings.Contains(m.Near[0].Reason, c.reason) {
			t.Errorf("%s: got %d, %q, %#v; want %+v", c.selector, m.Total, partial, m.Near, c)
			continue
		}
		if again := matchNow(t, tab, m.Near[0].Try); again.Total != 1 || again.Matches[0].Ref != m.Near[0].Ref {
			t.Errorf("%s: its suggestion %s finds %v", c.selector, m.Near[0].Try, again.Matches)
		}
	}
}

func TestAllMatchesAreCountedThoughFewerAreDescribed(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, strings.Repeat("<button>A</button><button hidden>B</button>", query.MaxMatches))
	m := matchNow(t, tab, "button")
	if m.Total != 2*query.MaxMatches || m.Visible != query.MaxMatches || len(m.Matches) != query.MaxMatches {
		t.Errorf("got %d of %d, %d visible", len(m.Matches), m.Total, m.Visible)
	}
}

func TestAPagesControlCharactersStayOutOfAMatching(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, "<div hidden id='a\x1b[2J'><button class='b\x07'>Sa\x1bve</button></div>")
	for _, text := range []string{"button", `button:contains("sa")`} {
		m := matchNow(t, tab, text)
		said := fmt.Sprint(verdictsOf(m), m.Stops)
		for _, near := range m.Near {
			said += near.Reason + near.Try + near.Verdict + near.Tag
		}
		if !strings.Contains(said, "hidden by div") || strings.ContainsAny(said, "\x1b\x07") {
			t.Errorf("%s: %q", text, said)
		}
	}
}

func TestABackdropOverThePageCoversWhatIsOffScreenToo(t *testing.T) {
	t.Parallel()
	for style, want := range map[string]string{"z-index: 9": "covered by div#veil", "z-index: -1": "off screen"} {
		tab, _ := listedTab(t, `<div id="veil" style="position: fixed; inset: 0; `+style+`"></div><button style="margin-top: 3000px">Far</button>`)
		mustSay(t, matchNow(t, tab, "button").Matches[0].Verdict, want)
	}
}
