package session_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"dowser/session/page"
	"dowser/session/sessiontest"
)

func TestListHoldsWhatAPersonCouldUse(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"native controls": {
			`<a href="#">Home</a><a>No href</a><label>Age <input type="number"></label><input type="hidden">
			<select aria-label="Size"><option>S</select><textarea placeholder="Notes"></textarea><input type="submit">
			<details><summary>More</summary><button>Inside</button></details>`,
			[]string{"link Home", "spinbutton Age", "combobox Size", "textbox Notes", "button Submit", "button More"},
		},
		"ARIA widgets and editable regions": {
			`<div role="tablist"><div role="tab">One</div></div><span role="switch" aria-label="Dark"></span>
			<div contenteditable aria-label="Body"><p>Text <b>here</b></p></div>`,
			[]string{"tab One", "switch Dark", "textbox Body"},
		},
		"listeners, handler properties and cursors": {
			`<p>Prose</p><div id="a">Listener</div><div id="b">Property</div><div id="c">Press</div>
			<div style="cursor:pointer">Cursor <span>inside</span></div>
			<script>a.addEventListener('click', () => {}); b.onclick = () => {}; c.addEventListener('pointerdown', () => {})</script>`,
			[]string{"clickable Listener", "clickable Property", "clickable Press", "clickable Cursor inside"},
		},
		"handlers that a framework keeps on the element": {
			`<div id="a">Props</div><div id="b">Named</div><div id="c">Neither</div>
			<script>a.__somePropsKey = {onMouseDown() {}}; b.$$click = () => {}; c.__somePropsKey = {title: 'x'}</script>`,
			[]string{"clickable Props", "clickable Named"},
		},
		"containers that only delegate": {
			`<div id="app" onclick=""><nav onclick=""><a href="#">A</a><a href="#">B</a></nav>
			<div onclick=""><div class="row">One</div><div class="row">Two</div><div class="row">Three</div></div></div>
			<script>document.body.onclick = document.onclick = () => {}</script>`,
			[]string{"link A", "link B"},
		},
		"the items of a list that delegates": {
			`<ul onclick=""><li>One</li><li>Two</li></ul>`,
			[]string{"clickable One", "clickable Two"},
		},
		"rows and keyed items of a container that delegates": {
			`<table onclick=""><tr><td>Ann<tr><td>Bob</table><div onclick=""><p data-id="1">One<p data-id="2">Two<p data-id="3">Three</div>`,
			[]string{"clickable Ann", "clickable Bob", "clickable One", "clickable Two", "clickable Three"},
		},
		"what jQuery delegates to by selector": {
			`<p class="tile">Tile<p>Prose<script>document.onclick = () => {}; document.lib123 = {events: {click: [{selector: '.tile'}, {selector: ':odd'}]}}</script>`,
			[]string{"clickable Tile"},
		},
		"a cursor that only shows on hover, and a tab stop": {
			`<style>b:hover {cursor:pointer}</style><b>Tile</b><div tabindex="0">Stop</div><div tabindex="0" style="overflow:auto">Pane</div><h1 tabindex="-1">Title</h1>`,
			[]string{"clickable Tile", "clickable Stop"},
		},
		"custom elements by their internals and their hosts' labels": {
			`<x-tab>Video</x-tab><label><x-box></x-box> Agree</label><script>
			customElements.define('x-tab', class extends HTMLElement { constructor() { super(); this.attachInternals().role = 'tab' } });
			customElements.define('x-box', class extends HTMLElement { static formAssociated = true;
				constructor() { super(); this.attachShadow({mode: 'open'}).innerHTML = '<input type=checkbox>' } })</script>`,
			[]string{"tab Video", "checkbox Agree"},
		},
		"namesakes that only their place tells apart, and rows that are numbered": {
			`<p><a href="#">Top</a><p><a href="#">Top</a><table><tr><td>1<td>Fan<td><button>Go</button><tr><td>2<td>Lamp<td><button>Go</button></table>`,
			[]string{"link Top · 1 of 2", "link Top · 2 of 2", "button Go · Fan", "button Go · Lamp"},
		},
		"one row for a wrapper and its child": {
			`<div onclick="" style="cursor:pointer"><button><span onclick="">Save</span></button></div>
			<ul role="menu"><li role="menuitem"><a href="#">Open</a></li></ul>
			<label style="cursor:pointer"><input type="checkbox"> <span>Agree</span></label>
			<div role="combobox"><input aria-label="City"></div>`,
			[]string{"button Save", "menuitem Open", "checkbox Agree", "textbox City"},
		},
		"a panel that only listens for its buttons": {
			`<div onclick=""><h2>Title</h2><button>Save</button><button>Cancel</button></div>`,
			[]string{"button Save", "button Cancel"},
		},
		"a card and the controls in it": {
			`<div onclick="" style="cursor:pointer"><h3>Teapot</h3><button>Buy</button></div>`,
			[]string{"clickable Teapot", "button Buy"},
		},
		"hidden and inert elements": {
			`<button hidden>A</button><div style="visibility:hidden"><button>B</button><button style="visibility:visible">Shown</button></div>
			<div inert><button>C</button></div><div style="height:0;overflow:hidden"><button>D</button>
			<button style="position:fixed;top:200px">Escaped</button></div>
			<div style="opacity:0;pointer-events:none"><button>E</button></div><div style="content-visibility:hidden"><button>F</button></div>
			<canvas><button>G</button></canvas><div style="scale:0"><button>H</button></div><a href="#"></a>`,
			[]string{"button Shown", "button Escaped"},
		},
		"a modal dialog alone": {
			`<button>Behind</button><dialog id="d"><button>OK</button></dialog><script>d.showModal()</script>`,
			[]string{"button OK"},
		},
		"a hidden checkbox through its label": {
			`<input id="c" type="checkbox" hidden><label for="c">Accept</label><label>Photo <input type="file" style="display:none"></label>`,
			[]string{"checkbox Accept", "button Photo"},
		},
		"SVG and image maps": {
			`<svg width="99" height="99"><a href="#"><text y="20">Label</text></a><circle onclick="" cx="50" cy="60" r="9"><title>Dot</title></circle></svg>
			<img usemap="#m" width="99" height="99" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
			<map name="m"><area href="#" alt="North" coords="0,0,40,40"></map>`,
			[]string{"link Label", "clickable Dot", "link North"},
		},
		"shadow roots however they were made, in drawn order": {
			`<div id="a"><button slot="s">Slotted</button><button>Unslotted</button></div>
			<div><template shadowrootmode="closed"><button>Declared</button><p><template shadowrootmode="closed"><b id="x" onclick="">Nested</b></template></p></template></div>
			<div id="b"></div><div><template shadowrootmode="open"><i onclick="">Open</i></template></div>
			<script>a.attachShadow({mode: 'closed'}).innerHTML = '<button>First</button><slot name="s"></slot>';
			b.setHTMLUnsafe('<div><template shadowrootmode="closed"><button>Parsed</button></template></div>')</script>`,
			[]string{"button First", "button Slotted", "button Declared", "clickable Nested", "button Parsed", "clickable Open"},
		},
		"frames of every kind": {
			`<button>Top</button><iframe srcdoc="<button>Inline</button><iframe srcdoc='<button>Nested</button>'></iframe>"></iframe>
			<iframe sandbox srcdoc="<a href='#'>Sandboxed</a>"></iframe><iframe hidden srcdoc="<button>Hidden</button>"></iframe>
			<iframe id="w"></iframe><script>w.contentDocument.write('<button>Written</button>'); w.contentDocument.close()</script>
			<object data="data:text/html,<button>End</button>"></object>`,
			[]string{"button Top", "button Inline", "button Nested", "link Sandboxed", "button Written", "button End"},
		},
		"a page that replaces built-ins": {
			`<div id="a">Works</div><script>a.addEventListener('click', () => {});
			Array.prototype.toJSON = () => 1; Array.from = x => [x]; Map = WeakMap = Set = Promise = Reflect = JSON = undefined;
			Element.prototype.getBoundingClientRect = Document.prototype.querySelectorAll = EventTarget.prototype.dispatchEvent = null</script>`,
			[]string{"clickable Works"},
		},
		"namesakes by their rows": {
			`<table><tr><td>In stock<td>Teapot<td><button>Remove</button><tr><td>In stock<td>Kettle<td><button>Remove</button></table>
			<div><p>Sale</p><h3>Cup</h3><div><a href="#">Edit</a></div></div><div><p>Sale</p><h3>Mug</h3><div><a href="#">Edit</a></div></div>
			<p>Red <button>Pick</button> Blue <button>Pick</button>`,
			[]string{"button Remove · Teapot", "button Remove · Kettle", "link Edit · Cup", "link Edit · Mug", "button Pick · Red", "button Pick · Blue"},
		},
		"nameless controls by what is beside them": {
			`<div>Nickname <input></div><button class="close" style="width:20px;height:20px"></button>`,
			[]string{"textbox Nickname", "button close"},
		},
	} {
		t.Run(name, func(t *testing.T) { drive(t, c.html).lists(c.want...) })
	}
}

func TestRowsShowValuesAndStates(t *testing.T) {
	t.Parallel()
	d := drive(t, `<style>.m ul {display:none} .m:hover ul {display:block} .g\/x:is(:where(.group):hover *) {display:block !important}</style>
		<input aria-label="Name" value="Ada" required readonly><input type="checkbox" aria-label="On" checked>
		<button aria-expanded="false">Closed</button><fieldset disabled><button>Off</button></fieldset>
		<select aria-label="Size"><option>S<option selected>M</select><div draggable="true">Card</div><div style="cursor:grab">Grip</div>
		<div class="m"><a href="#">Menu</a><ul><li><a href="#">Item</a></ul></div>
		<div class="group"><span>Tools</span><div class="g/x" style="display:none">Compress</div></div>
		<div style="position:relative"><button>Under</button><div id="promo" style="position:absolute;inset:0"></div></div>
		<div style="height:30px;overflow:auto"><p style="height:90px"></p><button>Clipped</button></div>
		<button style="margin-top:2000px">Far</button>`)
	for label, want := range map[string]string{
		"Name": "Ada read-only required", "On": "checked", "Closed": "collapsed", "Off": "disabled", "Size": "M",
		"Card": "draggable", "Grip": "draggable", "Menu": "hover menu", "Tools": "hover menu",
		"Under": "covered div#promo", "Clipped": "off screen", "Far": "off screen",
	} {
		e := d.row(label)
		if got := strings.TrimSpace(e.Value + " " + strings.Join(e.States.Names(), " ") + " " + e.Cover); got != want {
			t.Errorf("%s shows %q, want %q", label, got, want)
		}
	}
}

func TestHoverMenusAreMarkedFromAnotherOriginsStyleSheet(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, "")
	var visits atomic.Int32
	serve := func(path, kind, body string) {
		site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			if kind == "text/html" {
				visits.Add(1)
			}
			w.Header().Set("Content-Type", kind)
			w.Header().Set("Cache-Control", "no-store")
			fmt.Fprint(w, body)
		})
	}
	serve("/menu.css", "text/css", `ul {display:none} nav:hover ul {display:block}`)
	serve("/menu", "text/html", `<link rel="stylesheet" href="`+strings.Replace(site.URL, "127.0.0.1", "localhost", 1)+`menu.css">
		<nav><a href="#">Menu</a><ul><li>Item</ul></nav>`)
	site.URL += "menu"
	d := driveSite(t, sessiontest.Start(t), site)
	if e := d.row("Menu"); !e.States.Has(page.HoverMenu) || visits.Load() != 1 {
		t.Errorf("the row is %q, and the page was requested %d times", e.States.Names(), visits.Load())
	}
}

func TestSecretFieldsStayMaskedAfterShowPassword(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input id="p" type="password" aria-label="Key" value="hunter2"><button onclick="p.type = 'text'">Show</button>
		<input aria-label="Code" autocomplete="one-time-code" value="123456"><input aria-label="Card number" value="4242">
		<input aria-label="Dots" style="-webkit-text-security:disc" value="abc"><input aria-label="Shipping" value="plain">`)
	d.must(d.click("Show"))
	for _, label := range []string{"Key", "Code", "Card number", "Dots"} {
		e := d.row(label)
		detail, err := d.tab().Reader.Detail(d.ctx, e)
		if err != nil || e.Value != "••••••" || !e.States.Has(page.Secret) || detail.Value != "" {
			t.Errorf("%s shows %q, and %q in detail (%v)", label, e.Value, detail.Value, err)
		}
	}
	if e := d.row("Shipping"); e.Value != "plain" {
		t.Errorf("a plain field shows %q", e.Value)
	}
}

func TestRowsAreGroupedUnderLandmarksDialogsAndFrames(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<nav aria-label="Main"><a href="#">Home</a></nav><main><div role="dialog" aria-label="Ask"><button>OK</button></div>
			<iframe title="Pay" src="` + site.CrossPage(`<button>Now</button>`) + `"></iframe></main><button>Loose</button>`
	})
	var got []string
	for _, e := range d.list.Elements {
		path := ""
		for g := e.Group; g != nil; g = g.Parent {
			path = g.String() + "/" + path
		}
		got = append(got, path)
	}
	if want := []string{"navigation Main/", "main/dialog Ask/", "main/frame Pay/", ""}; !slices.Equal(got, want) {
		t.Errorf("the groups are %q, want %q", got, want)
	}
}

func TestListOfEverythingKeepsTheControlsNumbers(t *testing.T) {
	t.Parallel()
	d := drive(t, `<h1>Title</h1><p>Read <a href="#">this</a> now</p><div id="bin" style="height:40px"></div><button>Go</button>`)
	d.list = d.tab().Reader.List(d.ctx, true)
	d.lists("link this", "button Go", "heading Title", "text Read this now", "group div#bin")
}

func TestListingNeitherScrollsNorMovesThePointer(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button style="margin-top:3000px">Far</button>
		<script>for (const type of ['scroll', 'pointermove', 'focusin']) addEventListener(type, () => log(type))</script>`)
	d.tab().Reader.List(d.ctx, true)
	d.must(d.step(d.tab().Keyboard.Press(d.ctx, "Shift")))
	d.Expect(t)
}

func TestListFollowsThePagesOwnChanges(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"a new element":            `add('Late')`,
		"inside a closed root":     `root.innerHTML = '<button>Late</button>'`,
		"a listener on old text":   `old.addEventListener('click', () => {}); old.className = 'live'`,
		"a root on an old element": `spare.attachShadow({mode: 'closed'}).innerHTML = '<button>Late</button>'`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, addButton+`<div id="host"></div><div id="spare"></div><div id="old">Late</div>
				<script>const root = host.attachShadow({mode: 'closed'})</script>`+onPoke(change))
			d.poke()
			d.awaitList(has("Late"))
		})
	}
}

func TestListFollowsAValueThatAScriptSets(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input id="f" aria-label="Field">`+onPoke(`f.value = 'set'`))
	d.s.Changed() // values are polled only from the first list that is made for a watcher
	d.list = d.tab().Reader.List(d.ctx, false)
	d.poke()
	d.awaitList(func(list *page.Snapshot) bool { return len(list.Elements) == 1 && list.Elements[0].Value == "set" })
}

func TestNothingThatIsKeptBetweenListsOutlivesAChange(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, change, want string }{
		"text edited in place": {`<a id="a" href="#"><b>Old</b></a>`, `a.firstChild.firstChild.data = 'New'`, "link New"},
		"changed while it was out of the page": {
			`<p id="p"><a id="a" href="#">Old</a></p>`,
			`const [x, y] = [p, a]; x.remove(); setTimeout(() => { y.textContent = 'New'; y.role = 'tab'; document.body.append(x) }, 20)`, "tab New",
		},
		"a slot filled anew": {
			`<p id="p"><template shadowrootmode="open"><a href="#"><slot></slot></a></template>Old</p>`, `p.textContent = 'New'`, "link New",
		},
		"a shadow root attached late": {`<p id="p">Old</p>`, `p.attachShadow({mode: 'closed'}).innerHTML = '<a href=#>New</a>'`, "link New"},
		"a rule that no element hears of": {
			`<style id="s"></style><a href="#"><b>Old</b> New</a>`, `s.sheet.insertRule('b {display:none}')`, "link New",
		},
		"a frame that runs no scripts": {
			`<iframe id="f" sandbox="allow-same-origin" srcdoc="<a href=#>Old</a>"></iframe>`,
			`Object.assign(f.contentDocument.links[0], {textContent: 'New', role: 'tab'})`, "tab New",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, `<button id="go">Go</button>`+c.html+`<script>go.onclick = () => {`+c.change+`}</script>`)
			d.must(d.click("Go"))
			d.lists("button Go", c.want)
		})
	}
}

func TestChangesAreSentAsDifferences(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div id="box"></div><button id="go">Shuffle</button><script>
		for (let i = 0; i < 6; i++) box.appendChild(document.createElement('button')).textContent = 'B' + i;
		go.onclick = () => { const [a, b, c, , , f] = box.children; box.prepend(f); b.remove(); c.textContent = 'New'; box.append(a) }</script>`)
	before := d.list
	d.must(d.click("Shuffle"))
	d.lists("button B5", "button New", "button B3", "button B4", "button B0", "button Shuffle")
	diff := page.Compare(before, d.list)
	if len(diff.Added) != 0 || len(diff.Removed) != 1 || len(diff.Changed) != 1 || diff.Changed[0].Name != "New" {
		t.Errorf("the difference is %+v", diff)
	}
}

func TestHostileTextIsHarmlessAndShort(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button id="b"></button><input id="f" aria-label="Field"><script>
		const nasty = 'a\x1b]52;c;x\x07\u202e\x9b\ud800' + 'x'.repeat(1e6);
		document.title = b.textContent = f.value = nasty; location.hash = nasty.slice(0, 9000); b.onclick = () => alert(nasty)</script>`)
	button, value := d.list.Elements[0], d.list.Elements[1].Value
	d.must(d.click(button.Label()))
	for what, text := range map[string]string{"name": button.Name, "value": value, "title": d.list.Title, "URL": d.list.URL, "dialog": d.list.Dialog.Message} {
		if text == "" || strings.ContainsAny(text, "\x1b\x07\u202e\u009b") || len([]rune(text)) > page.MaxText {
			t.Errorf("the %s is %.60q, %d bytes", what, text, len(text))
		}
	}
	d.must(d.step(d.tab().AnswerDialog(d.ctx, true, "")))
}

func TestDeepPagesAreListedUpToAStatedLimit(t *testing.T) {
	t.Parallel()
	nest := func(levels int) string {
		return fmt.Sprintf(`<script>let at = document.body; for (let i = 0; i < %d; i++) at = at.appendChild(document.createElement('span'));
			at.innerHTML = '<button onclick="log(1)">Deep</button>'</script>`, levels)
	}
	d := drive(t, nest(1000))
	d.must(d.click("Deep"))
	d.Expect(t, "1")
	d.must(d.visit(d.Page(nest(1600))))
	if !strings.Contains(d.list.Limit, "1,100 levels") {
		t.Errorf("the limit is %q", d.list.Limit)
	}
}

func TestAHundredFramesAndAHundredThousandElements(t *testing.T) {
	d := drive(t, `<div style="content-visibility:auto">`+strings.Repeat(`<div><a href="#">x</a><i></i><b></b></div>`, 25_000)+`</div>`+
		strings.Repeat(`<iframe width="90" height="40" srcdoc="<button onclick='parent.log(1)'>In</button>"></iframe>`, 100))
	d.awaitList(func(list *page.Snapshot) bool { return len(list.Elements) == 25_100 })
	d.must(d.step(clickErr(d, d.list.Elements[25_099])))
	d.Expect(t, "1")
}

func TestDetailSaysWhyAnElementIsListed(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div id="a" onclick="" style="position:absolute;left:10px;top:20px;width:96px;height:32px">Tile</div>`)
	detail, err := d.tab().Reader.Detail(d.ctx, d.row("Tile"))
	if err != nil || detail.Why != "click handler" || detail.Tag != "div#a" || detail.Box != (page.Rect{X: 10, Y: 20, W: 96, H: 32}) {
		t.Errorf("got %+v, %v", detail, err)
	}
}

func TestTextAndFindReadFramesAndShadowRoots(t *testing.T) {
	t.Parallel()
	d := drive(t, `<h1>Title</h1><p>One <b>two</b><br>three<p hidden>No</p><div><template shadowrootmode="closed">Shadow</template></div>
		<div style="height:3000px"></div><iframe srcdoc="<p>In a <a href='#'>FRAME</a>"></iframe>`)
	text, err := d.tab().Reader.Text(d.ctx)
	if want := []string{"Title", "One two", "three", "Shadow", "In a FRAME"}; err != nil || !slices.Equal(text, want) {
		t.Fatalf("the text is %q (%v), want %q", text, err, want)
	}
	found, err := d.tab().Reader.Find(d.ctx, "frame", 0)
	d.must(d.step(err))
	if found.Total != 1 || found.Element.Ref != d.row("FRAME").Ref || d.row("FRAME").States.Has(page.Offscreen) {
		t.Errorf("found %+v, and the link is %v", found, d.row("FRAME").States.Names())
	}
	_, err = d.tab().Reader.Find(d.ctx, "No", 0)
	d.fails(d.step(err), page.NotFound)
}
