package session_test

import (
	"slices"
	"testing"

	"dowser/session/page"
)

const iconFont = `<style>.fa:before {content:"\f0c9"} button, .dot {min-width:20px;min-height:20px} .dot {display:inline-block}</style>`

func TestAPictureGetsAGuessedNameThatItsClickAccepts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, want string }{
		"an id":                      {`<a href="#" id="main-menu" ON><i class="fa fa-bars"></i></a>`, "main menu"},
		"an id less its prefix":      {`<p class="app-bar"><button id="app-bar-zoom-in-button" ON></button></p>`, "zoom in"},
		"an id that React made":      {`<button id="x-:r2:-trigger-search" ON></button>`, "search"},
		"an icon's class":            {`<button id="b17" class="btn p-2" ON><i class="fa fa-solid fa-paper-plane"></i></button>`, "paper plane"},
		"an icon named by its shape": {`<button ON><i class="fa fa-times"></i></button>`, "close"},
		"a sprite":                   {`<button ON><svg width="9" height="9"><use href="/a.svg#icon-print"/></svg></button>`, "print"},
		"a test id":                  {`<button ON><svg width="9" height="9" data-testid="DeleteIcon"></svg></button>`, "delete"},
		"a tooltip":                  {`<button id="x" data-bs-original-title="Send it" ON><i class="fa fa-bars"></i></button>`, "Send it"},
		"a wrapper's title":          {`<span title="Archive"><button ON></button></span>`, "Archive"},
		"a label's title":            {`<label title="Dashed"><input type="radio" ON><i class="fa"></i></label>`, "Dashed"},
		"a part of a control":        {`<div role="treeitem">Flows <b class="dot row-toggle" ON></b></div>`, "Flows · row toggle"},
		"a canvas":                   {`<canvas tabindex="0"></canvas><script>addEventListener('click', () => log('it'))</script>`, "canvas"},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, iconFont+c.html+`<script>document.querySelector('[on]')?.addEventListener('click', () => log('it'))</script>`)
			if e := d.row(c.want); !e.States.Has(page.Guessed) {
				t.Errorf("%s is not marked as a guess", e)
			}
			d.must(d.click(c.want))
			d.Expect(t, "it")
		})
	}
}

func TestRowsReadAsAPersonWouldSayThem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"no glyph in a name, and a title in place of one": {
			`<button><i class="fa"></i> Save</button><button title="Open">&#xe001;</button>`, []string{"button Save", "button Open"},
		},
		"no name of utility or hashed classes": {
			`<button class="flex rounded-full css-1x2y3z kXyZab"></button>`, []string{"button button.flex.rounded-full"},
		},
		"no neighbour's name": {
			`<div><button>Send</button><input id="a"></div><div><label for="n">Name</label><input id="n"><input id="b"></div>`,
			[]string{"button Send", "textbox input#a", "textbox Name", "textbox input#b"},
		},
		"an item's title, though it is a link": {
			`<ul><li><a href="#">Cup</a><button><i class="fa fa-trash"></i></button><li><a href="#">Mug</a><button><i class="fa fa-trash"></i></button></ul>`,
			[]string{"link Cup", "button trash · Cup", "link Mug", "button trash · Mug"},
		},
		"a checkbox by the words after it": {
			`<div><i></i><i></i><i></i><input type="checkbox"> <span>Once</span> <input aria-label="Delay"></div>`, []string{"checkbox Once", "textbox Delay"},
		},
		"a count with its picture": {`<button>3 <i class="fa fa-bell"></i></button>`, []string{"button 3 · bell"}},
		"a node and its ports, as in Node-RED": {
			`<svg width="300" height="99"><g style="cursor:move"><rect class="run-btn" x="90" y="30" width="9" height="9" onclick=""/><rect x="20" width="120" height="30" onmousedown=""/><text x="40" y="20" pointer-events="none">Filter</text>
			<rect x="15" y="10" width="10" height="10" onmousedown=""/><g class="port-output"><rect x="135" y="10" width="10" height="10" onmousedown=""/></g></g></svg>`,
			[]string{"clickable Filter", "clickable Filter · button", "clickable Filter · left", "clickable Filter · output"},
		},
		"a node and its handles, as in React Flow": {
			`<div onclick="f(event)"><b class="dot node__handle target" onmousedown=""></b>Start<b class="dot node__handle source" onmousedown=""></b></div>`,
			[]string{"clickable Start", "clickable Start · target", "clickable Start · source"},
		},
		"a submenu's entry and a tab's cross, as in JupyterLab": {
			`<ul role="menu"><li tabindex="0" aria-haspopup="true"><div>New</div><div>▸</div></ul>
			<div role="tab">Notes <span class="dot" title="Close Notes"></span><span class="dot" title="Unsaved"></span></div>`,
			[]string{"clickable New ▸", "tab Notes", "clickable Close Notes"},
		},
		"items that are highlighted under a listener, as JupyterLab's files are": {
			`<style>.file:hover:not(.on) {background:red}</style><div onclick="f(event)"><p>Files</p><ul><li class="file on">a.txt<li class="file">b.txt</ul></div>
			<ul><li class="file">Prose</ul><div role="toolbar" aria-label="Tools" onclick="f(event)" style="height:20px"></div>`,
			[]string{"clickable a.txt", "clickable b.txt"},
		},
		"an editor such as Monaco without its scroll bar": {
			`<div style="height:99px"><textarea aria-label="Code" style="position:absolute;opacity:0"></textarea><p>x</p><b class="dot" onmousedown=""></b></div>`,
			[]string{"textbox Code"},
		},
	} {
		t.Run(name, func(t *testing.T) { drive(t, iconFont+c.html).lists(c.want...) })
	}
}

func TestAnElementWithAnEditContextTakesText(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div><div id="e" aria-label="Code" style="width:0;height:9px"></div>
		<textarea aria-hidden="true" readonly style="position:absolute;z-index:-1"></textarea>
		<div style="cursor:text;display:flex;flex-direction:column-reverse"><div>two</div><div>one</div></div></div>
		<script>e.editContext = new EditContext(); e.style.position = 'absolute'</script>`)
	d.lists("textbox Code")
	if e := d.row("Code"); e.Takes != page.TakesText || e.Value != "one two" {
		t.Errorf("the row is %+v", e)
	}
}

func TestWhatIsBehindAModalIsLeftOut(t *testing.T) {
	t.Parallel()
	const (
		behind = `<button>Near</button><p>Prose</p><button style="margin-top:2000px">Far</button>`
		layer  = `position:fixed;inset:0;`
		panel  = `style="position:fixed;inset:100px;background:#fff;overflow:auto"><button>OK</button><p style="height:999px"></p><button>End</button></div>`
	)
	front := []string{"button OK", "button End"}
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"a backdrop beside the dialog":      {behind + `<div onclick="" style="` + layer + `background:#0006"></div><div ` + panel, front},
		"no backdrop, but the page says so": {`<div aria-hidden="true">` + behind + `</div><div role="dialog" aria-modal="true" ` + panel, front},
		"a backdrop around the dialog":      {behind + `<div style="` + layer + `background:#000;background:rgb(0 0 0 / 40%)"><div ` + panel + `</div>`, front},
		"a clear layer over a page that is hidden from readers": {
			`<div aria-hidden="true">` + behind + `</div><div style="` + layer + `"></div><div ` + panel, front,
		},
		"a page that takes no pointer, as under Radix": {
			`<body style="pointer-events:none"><div aria-hidden="true">` + behind + `</div><div style="pointer-events:auto"><div ` + panel, front,
		},
		"a modal on a modal, and a toast on both": {
			behind + `<div style="` + layer + `background:#0006"><button>First</button></div><div style="` + layer + `background:#0006"></div><div ` + panel +
				`<button style="position:fixed;bottom:0">Undo</button>`, append(slices.Clone(front), "button Undo"),
		},
		"one pane of several": {
			`<div style="position:absolute;inset:0 200px 0 0;overflow:auto">` + behind + `<div style="position:absolute;inset:0;background:#0006"></div></div>
			<div ` + panel + `<button style="position:fixed;right:0">Side</button>`, append(slices.Clone(front), "button Side"),
		},
		"but not a bar that calls itself modal": {
			behind + `<div role="dialog" aria-modal="true" style="position:fixed;inset:0 0 50%;background:#000c"><button>OK</button></div>`,
			[]string{"button Near", "button Far", "button OK"},
		},
		"nor a backdrop with nothing on it": {behind + `<div style="` + layer + `background:#fff8"></div>`, []string{"button Near", "button Far"}},
		"nor a popup over a drawing": {
			`<canvas onmousedown="" style="` + layer + `width:100%;height:100%"></canvas><div role="dialog" style="position:fixed"><button>OK</button></div>`,
			[]string{"clickable canvas", "button OK"},
		},
	} {
		t.Run(name, func(t *testing.T) { drive(t, c.html).lists(c.want...) })
	}
}

func TestTextBehindAModalIsNeitherListedNorNewWhenItCloses(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button>Open</button><p>Prose</p><div id="m" style="position:fixed;inset:0;background:#0006">
		<p style="margin:99px">Sure?</p><button onclick="m.remove()">OK</button></div>`)
	d.list = d.tab().Reader.List(d.ctx, true)
	if all := labels(d.list); slices.Contains(all, "text Prose") || !slices.Contains(all, "text Sure?") {
		t.Errorf("the list is %q", all)
	}
	before := d.list
	d.must(d.click("OK"))
	if news := page.Compare(before, d.list).NewText; len(news) > 0 {
		t.Errorf("the new text is %q", news)
	}
}

func TestWhatIsClippedAwayIsHidden(t *testing.T) {
	t.Parallel()
	const pane = `position:relative;width:200px;height:50px;`
	for name, c := range map[string]struct {
		html   string
		hidden bool
	}{
		"a clip path of no size":     {`<div id="box" data-style="clip-path:circle(0)">IT</div>`, true},
		"the half that a path cuts":  {`<div id="box" data-style="clip-path:inset(0 0 0 50%)">IT</div>`, true},
		"a clip rectangle":           {`<div id="box" data-style="position:absolute;clip:rect(0,0,0,0)">IT</div>`, true},
		"the back of a card":         {`<div id="box" data-style="backface-visibility:hidden;transform:rotateY(180deg)">IT</div>`, true},
		"a slide out of its frame":   {`<div style="` + pane + `overflow:hidden"><div id="box" data-style="margin-left:300px">IT</div></div>`, true},
		"a parked menu":              {`<div id="box" data-style="position:absolute;top:-999em">IT</div>`, true},
		"the half that a path keeps": {`<div id="box" data-style="clip-path:inset(0 50% 0 0)">IT</div>`, false},
		"the back of a turned card": {
			`<div style="transform-style:preserve-3d;rotate:y 180deg"><div id="box" data-style="backface-visibility:hidden;transform:rotateY(180deg)">IT</div></div>`, false,
		},
		"in a scroller in a frame": {
			`<div style="` + pane + `overflow:hidden"><div style="` + pane + `overflow:auto"><div id="box" data-style="margin-top:300px">IT</div></div></div>`, false,
		},
		"in a pane that a script scrolls": {
			`<div onwheel="" style="` + pane + `overflow:hidden"><div id="box" data-style="margin-top:300px">IT</div></div>`, false,
		},
		"fixed outside its frame": {`<div style="` + pane + `overflow:hidden"><div id="box" data-style="position:fixed;top:300px">IT</div></div>`, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, c.html+`<script>box.innerHTML = '<button>It</button>'</script>`+onPoke(`box.style = box.dataset.style`))
			it := d.row("It")
			d.poke()
			detail, err := d.tab().Reader.Detail(d.ctx, it)
			d.must(err)
			listed := len(d.tab().Reader.List(d.ctx, false).Elements) > 0
			if hidden := detail.Element.States.Has(page.Hidden); hidden != c.hidden || listed == c.hidden {
				t.Errorf("hidden is %t, and listed %t", hidden, listed)
			}
		})
	}
}

func TestWhatIsOnlyOutOfSightUntilItIsUsedIsListed(t *testing.T) {
	t.Parallel()
	drive(t, `<style>.sr {position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);clip:rect(0,0,0,0)}</style>
		<header style="position:relative;overflow:hidden"><a href="#main" style="position:absolute;top:-40px">Skip</a>
		<a href="/help" class="sr">Help</a><label><input type="checkbox" class="sr">Agree</label>
		<label><input type="radio" style="position:absolute;left:-9999px">Tea</label></header>`).
		lists("link Skip", "link Help", "checkbox Agree", "radio Tea")
}

func TestARowGoesStaleWithItsItemButNotWithATimeOrACount(t *testing.T) {
	t.Parallel()
	const it = `<button onclick="log('it')">It</button>`
	for name, c := range map[string]struct {
		html, now string
		stale     bool
	}{
		"a list's only item": {`<ul><li><b id="x">Apples</b>` + it + `</ul>`, "Pears", true},
		"a table's only row": {`<table><tr><td>1<td><a href="#" id="x">Order 17</a><td>` + it + `</table>`, "Order 18", true},
		"a card":             {`<div class="card"><span class="badge">New</span><h3 id="x">Apples</h3><p>` + it + `</div>`, "Pears", true},
		"one of two alike":   {`<div><b id="x">Apples</b>` + it + `</div><div><b>Figs</b><button>Other</button></div>`, "Pears", true},
		"a clock":            {`<ul><li><b id="x">Sent at 10:01</b><b>Apples</b>` + it + `</ul>`, "Sent at 10:02", false},
		"a counter":          {`<ul><li><b id="x">3 left</b>` + it + `</ul>`, "2 left", false},
		"a status":           {`<ul><li><b id="x" class="job-status">Running</b><b>Apples</b>` + it + `</ul>`, "Done", false},
		"later text":         {`<ul><li><b>Apples</b><b id="x">Running</b>` + it + `</ul>`, "Done", false},
		"text in no item":    {`<p><b id="x">Idle</b>` + it + `</p>`, "Busy", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, c.html+onPoke(`x.textContent = '`+c.now+`'`))
			d.poke()
			if c.stale {
				d.fails(d.click("It"), page.Stale, c.now)
				return
			}
			d.must(d.click("It"))
			d.Expect(t, "it")
		})
	}
}
