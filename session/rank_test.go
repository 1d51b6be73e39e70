package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func bestFor(t *testing.T, tab *session.Tab, text string) string {
	t.Helper()
	best, err := tab.Finder.BestSelector(t.Context(), resolveOne(t, tab, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return best
}

// selectorsFor also checks that each selector finds the element alone.
func selectorsFor(t *testing.T, tab *session.Tab, e page.Element) []string {
	t.Helper()
	ranked, err := tab.Finder.Selectors(t.Context(), e)
	if err != nil {
		t.Fatalf("%v: %v", e, err)
	}
	var texts []string
	for _, r := range ranked {
		if m := matchNow(t, tab, r.Selector); m.Total != 1 || m.Matches[0].Ref != e.Ref || string(m.Dialect) != r.Dialect {
			t.Errorf("%+v, for %v, finds %v", r, e, m.Matches)
		}
		texts = append(texts, r.Selector)
	}
	return texts
}

func TestSelectorsAreRankedByWhatLasts(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<main><label for="q">Query</label><input id="q" name="query" class="wide" data-testid="search" placeholder="Type"></main>`)
	got := selectorsFor(t, tab, resolveOne(t, tab, "input"))
	want := []string{
		"getByTestId('search')", "getByRole('textbox', { name: 'Query', exact: true })", "getByLabel('Query', { exact: true })",
		"getByPlaceholder('Type', { exact: true })", "#q", `input[name="query"]`, "getByRole('main').getByTestId('search')", "input.wide", `//input[@id="q"]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if best := bestFor(t, tab, "input"); best != want[0] {
		t.Errorf("the best is %s", best)
	}
}

func TestAHiddenTwinCounts(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<div hidden><button><b>Save</b></button></div><button id="save">Save</button>`)
	if best := bestFor(t, tab, "#save"); best != "#save" {
		t.Errorf("the best is %s", best)
	}
}

func TestTheBestSelectorRestsOnWhatIsSeenAndLasts(t *testing.T) {
	t.Parallel()
	const node = `<g class="node" id="%s"><text y="20">%s</text><g class="in"><rect class="port" width="9" height="9"/></g>` +
		`<g class="out"><rect class="port" width="9" height="9" %s/></g></g>`
	for kind, c := range map[string]struct{ html, want string }{
		"a row with hidden text": {
			`<li><i hidden>Draft</i><i style="position: absolute; width: 1px; height: 1px; overflow: hidden">Item one</i><b>Mug</b><button x>Edit</button></li>
			<li><b>Pot</b><button>Edit</button></li>`,
			"getByRole('listitem').filter({ has: page.getByText('Mug', { exact: true }) }).getByRole('button', { name: 'Edit', exact: true })",
		},
		"a subject with hidden text": {`<div class="tab" x>Mail<span hidden>3 unread</span></div>`, "locator('div.tab').filter({ has: page.locator('text=\"Mail\"') })"},
		"icons":                      {`<button><i class="fa fa-plus"></i></button><button x><i class="fa fa-minus"></i></button>`, "button:has(i.fa-minus)"},
		"a diagram's port": {
			"<svg>" + fmt.Sprintf(node, "8ec0ddc33979ab68", "Read", "x") + fmt.Sprintf(node, "dfacebbadeeffa12", "Write", "") + "</svg>",
			"locator('g.node').filter({ has: page.getByText('Read', { exact: true }) }).locator('g.out > rect.port')",
		},
		"a canvas":              {`<canvas class="board" x>No canvas here</canvas>`, "canvas.board"},
		"an id that is shown":   {`<p class="key" x>8ec0ddc33979ab68</p>`, "p.key"},
		"a twin in another tab": {`<div hidden><input class="find"></div><div><input class="find" x></div>`, "locator('input.find').filter({ visible: true })"},
		"blank cells with counted ids": {
			`<div class="book"><div class="cell" id="key-1-0"><p><b><input></b></p></div><div class="cell" id="key-1-1"><p><b><input x></b></p></div></div>`,
			"locator('div.book > div.cell:nth-of-type(2)').getByRole('textbox')",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			tab, _ := listedTab(t, c.html)
			if best := bestFor(t, tab, "[x]"); best != c.want {
				t.Errorf("got  %s\nwant %s", best, c.want)
			}
		})
	}
}

func TestGeneratedNamesAreAvoided(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<div id="ember123" class="sc-bdVaJa kitano"><button id=":r1:" class="css-1x2y3z Btn_root__x7Fq2"></button><button></button></div>`)
	all := strings.Join(selectorsFor(t, tab, resolveOne(t, tab, ".css-1x2y3z")), "\n")
	for _, name := range []string{"ember", "sc-", "kitano", ":r1:", "css-", "Btn_"} {
		if strings.Contains(all, name) {
			t.Errorf("%s is in %s", name, all)
		}
	}
}

func TestTheBestSelectorSurvivesMovedRowsAndANewBuild(t *testing.T) {
	t.Parallel()
	// In a row, {name} is what tells it apart, {n} its place, {hash} the build, and the target logs the name.
	const target = `onclick="log('{name}')"`
	for kind, c := range map[string]struct{ around, row string }{
		"table":            {"<table>%s</table>", `<tr><td>{n}</td><td>{name}</td><td><button ` + target + `>Remove</button></td></tr>`},
		"list":             {"<ul>%s</ul>", `<li>{name} <button ` + target + `>Remove</button></li>`},
		"bare cards":       {"%s", `<div class="css-{hash}"><div><p>In stock</p><h3>{name}</h3></div><div><button ` + target + `>Add</button></div></div>`},
		"ids by place":     {"%s", `<div id="row-{n}" class="row"><span>{name}</span><a href="#" data-testid="edit-{n}" id="e{n}" ` + target + `>Edit</a></div>`},
		"nameless icons":   {"%s", `<div><span>{name}</span><button class="Icon_a__{hash}"></button><button class="Icon_b__{hash}" ` + target + `></button></div>`},
		"grid":             {"<table>%s</table>", `<tr><th>{name}</th><td><input type="checkbox"></td><td><input type="checkbox" ` + target + `></td></tr>`},
		"components":       {"%s", `<x-row><template shadowrootmode="open"><b>{name}</b><button ` + target + `>Remove</button></template></x-row>`},
		"shown on a label": {"%s", `<div class="todo"><input type="checkbox" ` + target + `><label>{name}</label></div>`},
	} {
		t.Run(kind, func(t *testing.T) {
			build := func(hash string, names ...string) string {
				rows := ""
				for i, name := range names {
					rows += strings.NewReplacer("{name}", name, "{n}", fmt.Sprint(i+1), "{hash}", hash).Replace(c.row)
				}
				return fmt.Sprintf(c.around, rows)
			}
			s, site := sessiontest.Open(t, build("a1b2c", "Mug", "Teapot", "Kettle"))
			tab := s.Current()
			best := bestFor(t, tab, `[onclick*="Teapot"]`)
			sessiontest.Visit(t, s, site.CrossPage(build("z9y8x", "Kettle", "Teapot lid", "Mug", "Teapot")))
			if _, err := tab.Mouse.Click(t.Context(), resolveOne(t, tab, best), session.Click{}); err != nil {
				t.Fatal(err)
			}
			t.Log(best)
			site.Expect(t, "Teapot")
		})
	}
}

func TestTwinsInFramesAndShadowRootsEachGetTheirOwnSelectors(t *testing.T) {
	t.Parallel()
	const twin = `<button id='go' class='go'>Go</button>`
	tab, _ := listedTab(t, closedBox+twin+`<x-box html="`+twin+`<slot></slot>">`+twin+`</x-box><x-box html="`+twin+`"></x-box>
		<p><template shadowrootmode="open">`+twin+`<slot></slot></template>`+twin+`</p>
		<iframe srcdoc="`+twin+`"></iframe><iframe srcdoc="`+twin+`"></iframe>`)
	twins := queryAll(t, tab, "button")
	if len(twins) != 8 {
		t.Fatalf("found %v", twins)
	}
	for _, e := range twins {
		selectorsFor(t, tab, e)
	}
}

func TestASelectorNamesItsFrameWithoutTheOrigin(t *testing.T) {
	t.Parallel()
	s, site := sessiontest.Open(t, `<button>Pay</button>`)
	tab := s.Current()
	sessiontest.Visit(t, s, site.Page(`<iframe name="other"></iframe><iframe src="`+site.CrossPage(`<button id="in">Pay</button>`)+`?token=s3cret"></iframe><button id="out">Pay</button>`))
	inner := bestFor(t, tab, "#in")
	if !strings.HasPrefix(inner, "frameLocator(") || strings.Contains(inner, "http") || strings.Contains(inner, "s3cret") {
		t.Errorf("in the frame, the best is %s", inner)
	}
	if outer := bestFor(t, tab, "#out"); outer != "locator(':root').getByRole('button', { name: 'Pay', exact: true })" {
		t.Errorf("outside it, the best is %s", outer)
	}
}

func TestNoSelectorHoldsAFieldsValue(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<table>
		<tr><td><label><input type="checkbox"> Use <input type="password" value="hunter2" data-key="hunter2"></label></td><td><button>Go</button></td></tr>
		<tr><td><label>Key <textarea>hunter3</textarea></label><div contenteditable><p>hunter4</p></div></td><td><button>Go</button></td></tr>
		<tr><td><h2 contenteditable>hunter6</h2></td><td><button>Go</button></td></tr>
		<tr><td><label><input type="radio"> Code <input autocomplete="one-time-code" value="hunter5"></label></td><td><button>Go</button></td></tr></table>`)
	for _, e := range queryAll(t, tab, "table *") {
		if all := strings.Join(selectorsFor(t, tab, e), "\n"); strings.Contains(all, "hunter") {
			t.Errorf("%v has\n%s", e, all)
		}
	}
}

func TestAnElementThatHasLeftHasNoSelectors(t *testing.T) {
	t.Parallel()
	tab, _ := listedTab(t, `<button onclick="this.remove()">Once</button>`)
	e := resolveOne(t, tab, "button")
	if _, err := tab.Mouse.Click(t.Context(), e, session.Click{}); err != nil {
		t.Fatal(err)
	}
	if _, err := tab.Finder.Selectors(t.Context(), e); !page.IsKind(err, page.Stale) {
		t.Errorf("got %v", err)
	}
}

func TestAKnownSelectorIsDroppedWhenThePageChanges(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button id="save">Save</button>`+addButton+onPoke(`add('Save'); add('Changed')`))
	d.s.Changed() // someone is watching, as in the TUI
	d.must(d.step(nil))
	save := d.row("Save")
	before, err := d.tab().Finder.Selectors(d.ctx, save)
	d.must(err)
	d.poke()
	d.awaitList(has("Changed"))
	if after, err := d.tab().Finder.BestSelector(d.ctx, save); err != nil || after == before[0].Selector {
		t.Errorf("with a twin on the page, the best selector is %q (%v)", after, err)
	}
}
