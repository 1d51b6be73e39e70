package session_test

import (
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func clickErr(d *driver, e page.Element) error {
	_, err := d.tab().Mouse.Click(d.ctx, e, session.Click{})
	return err
}

// pressLog has the page log whatever is pressed, by its id.
const pressLog = `<script>addEventListener('mousedown', e => log(e.composedPath()[0].closest('[id]')?.id ?? 'nothing'))</script>`

func TestClickSendsTrustedEventsInOrder(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button id="b">Go</button><script>
		for (const type of ['mouseover', 'mousedown', 'mouseup', 'click', 'dblclick', 'contextmenu']) b.addEventListener(type, e => log(type + ' ' + e.isTrusted))</script>`)
	d.must(d.click("Go"))
	d.Expect(t, "mouseover true", "mousedown true", "mouseup true", "click true")
	d.must(d.remarked(d.tab().Mouse.Click(d.ctx, d.row("Go"), session.Click{Double: true})))
	d.Expect(t, "mousedown true", "mouseup true", "click true", "mousedown true", "mouseup true", "click true", "dblclick true")
	d.must(d.remarked(d.tab().Mouse.Click(d.ctx, d.row("Go"), session.Click{Right: true})))
	d.Expect(t, "mousedown true", "contextmenu true", "mouseup true")
}

func TestClickHitsWhatAPersonCould(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"around a link in its middle": `<div id="it" role="button" aria-label="It" style="display:grid;place-items:center;width:300px;height:99px"><a id="no" href="#">Seller</a></div>`,
		"by a sliver that is not covered": `<button id="it" style="position:absolute;left:0;top:0;width:300px;height:99px">It</button>
			<div id="no" style="position:absolute;left:0;top:0;width:294px;height:99px"></div>`,
		"around a label in its middle":     `<div id="it" role="button" aria-label="It" style="text-align:center"><label id="no"><input type="checkbox" hidden>Compare</label></div>`,
		"around a frame in its middle":     `<div id="it" role="button" aria-label="It" style="width:320px;padding:9px"><iframe></iframe></div>`,
		"a link that only CSS gives a box": `<style>a::before {content:'';position:absolute;right:30px;top:30px;width:20px;height:20px}</style><a id="it" href="#" aria-label="It"></a>`,
		"a link that wraps":                `<p id="no" style="font:16px/48px monospace;width:30ch">xxxxxxxxxxxxxxxxxxxxxxxxxxx <a id="it" aria-label="It" href="#">I t</a> xxxxxxxxxxxxxxxxxxxxxxxxxx</p>`,
		"a thin ring":                      `<svg id="no" width="400" height="400"><circle id="it" role="button" aria-label="It" cx="200" cy="200" r="170" fill="none" stroke="red" stroke-width="3"/></svg>`,
		"an area of an image map": `<img id="no" usemap="#m" width="200" height="200" style="margin-top:2000px" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
			<map name="m"><area id="it" href="#" alt="It" shape="poly" coords="0,0,200,0,200,20,20,20,20,200,0,200"></map>`,
		"a hidden checkbox by its label": `<input id="no" type="checkbox" style="position:absolute;left:-9999px"><label id="it" for="no">It</label>`,
		"under sticky bars":              `<div id="no" style="position:fixed;inset:0 0 auto;height:500px"></div><button id="it" style="margin:2000px 0">It</button>`,
		"in nested scrollers that scroll smoothly": `<style>* {scroll-behavior:smooth}</style><div style="margin-top:2000px;height:99px;width:200px;overflow:auto">
			<div style="margin:900px;width:99px;height:50px;overflow:auto"><button id="it" style="margin-top:500px">It</button></div></div>`,
		"taller than the window":                     `<button id="it" style="margin-top:900px;height:5000px">It</button>`,
		"with no box of its own":                     `<a id="it" href="#" style="display:contents"><div>It</div></a>`,
		"in a closed shadow root":                    `<div id="it"><template shadowrootmode="closed"><button style="margin:50px"><slot></slot></button></template>It</div>`,
		"that the pointer's arrival pushes away":     `<div onmouseover="this.style.paddingTop = '60px'" id="no"><button id="it">It</button></div>`,
		"that a hover replaces with another control": `<div onmouseover="this.onmouseover = null; this.insertAdjacentHTML('afterbegin', '<button id=no style=display:block>Ad</button>')"><button id="it">It</button></div>`,
		// The handler is slow, so that the press is already waiting when the frame comes.
		"over which a hover puts a frame": `<div onmouseover="this.onmouseover = null; for (const end = Date.now() + 100; Date.now() < end; ); this.insertAdjacentHTML('afterbegin', '<iframe style=display:block;border:0></iframe>');
			this.firstChild.contentWindow.onmousedown = () => log('frame')"><button id="it">It</button></div>`,
		"whose label a hover changes":     `<button id="it" onmouseover="this.textContent = 'Really?'; this.style.marginTop = '60px'">It</button>`,
		"that grows and shrinks for ever": `<style>@keyframes p {to {scale:1.1}}</style><button id="it" style="animation:p .3s infinite alternate">It</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, pressLog+html)
			d.must(d.click("It"))
			d.Expect(t, "it")
		})
	}
}

func TestAClickEndsOnAnElementThatItsPressPushesAway(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input autofocus onblur="this.insertAdjacentHTML('afterend', '<button id=no style=display:block>Error</button>')"><div><button id="it">It</button></div>
		<script>for (const type of ['mousedown', 'mouseup', 'click']) addEventListener(type, e => log(type + ' ' + e.target.id))</script>`)
	d.must(d.click("It"))
	d.Expect(t, "mousedown it", "mouseup it", "click it")
}

func TestClickReachesIntoFrames(t *testing.T) {
	t.Parallel()
	const inner = pressLog + `<body id="no" style="height:900px"><button id="it" style="position:absolute;left:220px;top:600px">It</button>`
	for name, style := range map[string]string{
		"far down, with border and padding": "margin:1500px 99px;border:20px solid;padding:15px",
		"scaled":                            "width:600px;height:700px;transform:scale(.4)",
		"turned":                            "margin:150px;rotate:35deg",
		"zoomed":                            "zoom:1.5;border:10px solid",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := driveFrames(t, func(site *sessiontest.Site) string {
				return pressLog + `<iframe style="` + style + `" src="` + site.CrossPage(inner) + `"></iframe>`
			})
			d.must(d.click("It"))
			d.Expect(t, "it")
		})
	}
	t.Run("nested across sites, under a sticky bar", func(t *testing.T) {
		t.Parallel()
		d := driveFrames(t, func(site *sessiontest.Site) string {
			middle := site.CrossPage(pressLog + `<iframe style="margin:400px 30px" src="` + site.Page(inner) + `"></iframe>`)
			return pressLog + `<div id="bar" style="position:fixed;inset:0 0 auto;height:420px"></div>
				<iframe style="margin:1500px 0;width:500px;height:250px" src="` + middle + `"></iframe>`
		})
		d.must(d.click("It"))
		d.Expect(t, "it")
	})
	t.Run("sandboxed, without scripts", func(t *testing.T) {
		t.Parallel()
		d := drive(t, `<iframe sandbox srcdoc="<label><input type=checkbox>It</label>"></iframe>`)
		d.must(d.click("It"))
		if !d.row("It").States.Has(page.Checked) {
			t.Error("the checkbox is not checked")
		}
	})
	t.Run("not through what covers the frame", func(t *testing.T) {
		t.Parallel()
		d := driveFrames(t, func(site *sessiontest.Site) string {
			return pressLog + `<iframe src="` + site.CrossPage(inner) + `"></iframe><div id="veil" style="position:fixed;inset:0"></div>`
		})
		d.fails(d.impatient().click("It"), page.Intercepted, "div#veil")
		d.Expect(t)
	})
}

func TestClickSaysWhyNot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html, change string
		kind         page.ErrorKind
		words        []string
	}{
		"covered":           {`<button>It</button><div id="veil" hidden style="position:fixed;inset:0">Cookies</div>`, `veil.hidden = false`, page.Intercepted, []string{`[0] button "It"`, "div#veil", "Cookies"}},
		"under a backdrop":  {`<style>.busy::after {content:'';position:fixed;inset:0}</style><button>It</button>`, `document.body.className = 'busy'`, page.Intercepted, []string{"body.busy::after"}},
		"behind a modal":    {`<button>It</button><dialog id="ask">Sure?</dialog>`, `ask.showModal()`, page.Intercepted, []string{"dialog#ask"}},
		"covered on hover":  {`<style>div:hover i {position:absolute;inset:0}</style><div style="position:relative"><button>It</button><i id="veil"></i></div>`, ``, page.Intercepted, []string{"i#veil"}},
		"disabled":          {`<fieldset disabled><button>It</button></fieldset>`, ``, page.IsDisabled, nil},
		"aria-disabled":     {`<div role="button" aria-disabled="true">It</div>`, ``, page.IsDisabled, nil},
		"disabled on hover": {`<button onmouseover="disabled = true">It</button>`, ``, page.IsDisabled, nil},
		"hidden":            {`<button id="b">It</button>`, `b.hidden = true`, page.NotVisible, nil},
		"off canvas":        {`<button style="position:fixed;left:-300px">It</button>`, ``, page.NotVisible, nil},
		"removed":           {`<button id="b">It</button><button>Next</button>`, `b.remove()`, page.Stale, []string{"left the page"}},
		"renamed":           {`<button id="b">It</button>`, `b.textContent = 'Delete all'`, page.Stale, []string{`"It"`, `"Delete all"`}},
		"navigated away":    {`<button>It</button>`, `document.open(); document.write('<button>It</button>'); document.close()`, page.Stale, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, pressLog+c.html+onPoke(c.change))
			d.poke()
			d.fails(d.impatient().click("It"), c.kind, c.words...)
			d.Expect(t)
		})
	}
}

func TestARecycledRowIsStaleButAMovedOneIsNot(t *testing.T) {
	t.Parallel()
	d := drive(t, `<ul><li id="a"><span id="name">Alpha</span> <button onclick="log('first')">Remove</button>
		<li id="b">Beta <button onclick="log('second')">Remove</button></ul>`+onPoke(`a.firstChild.textContent = 'Gamma'; a.before(b)`))
	alpha, beta := d.row("Remove · Alpha"), d.row("Remove · Beta")
	d.poke()
	d.fails(d.step(clickErr(d, alpha)), page.Stale, "Remove · Alpha", "Remove · Gamma")
	d.must(d.step(clickErr(d, beta)))
	d.Expect(t, "second")
}

func TestClickWaitsForACoverToGo(t *testing.T) {
	t.Parallel()
	d := drive(t, pressLog+`<button id="it">It</button><div id="veil" style="position:fixed;inset:0"></div>`+
		`<script>new EventSource('/poke').onmessage = () => veil.remove()</script>`)
	poked := false
	d.ctx = session.WithActionOptions(d.ctx, session.ActionOptions{Progress: func(p page.Progress) {
		if p.Phase == page.PhaseWait && strings.Contains(p.Detail, "covered by div#veil") && !poked {
			poked = true
			d.Poke()
		}
	}})
	d.must(d.click("It"))
	d.Expect(t, "it")
}

func TestThePointerLeavesAMenuThatIsInTheWay(t *testing.T) {
	t.Parallel()
	d := drive(t, pressLog+`<style>nav p {display:none;position:absolute;margin:0;width:300px;height:200px} nav:hover p {display:block}</style>
		<nav><a href="#">Menu</a><p id="no">Panel</p></nav><button id="it" style="margin:20px">It</button>`)
	d.must(d.hover("Menu"))
	d.must(d.click("It"))
	d.Expect(t, "it")
}

func TestClickWaitsForAMovingElementToStop(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div id="p" style="position:fixed;left:0;transition:left .5s linear"><button onclick="log(p.offsetLeft)">It</button></div>`+onPoke(`p.style.left = '600px'`))
	d.poke()
	d.must(d.click("It"))
	d.Expect(t, "600")
}

func TestARefusedClickLeavesTheScrollAlone(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button style="margin:600px 0 2000px">It</button><div style="position:fixed;inset:0"></div><script>onkeydown = () => log(scrollY)</script>`)
	d.fails(d.impatient().click("It"), page.Intercepted)
	d.must(d.step(d.tab().Keyboard.Press(d.ctx, "a")))
	d.Expect(t, "0")
}

func TestAForcedClickSaysWhatItHit(t *testing.T) {
	t.Parallel()
	d := drive(t, pressLog+`<button>It</button><div id="veil" style="position:fixed;inset:0"></div>`)
	d.must(d.remarked(d.tab().Mouse.Click(d.ctx, d.row("It"), session.Click{Force: true})))
	d.Expect(t, "veil")
	if !strings.Contains(d.remark, "div#veil") {
		t.Errorf("the remark is %q", d.remark)
	}
}

func TestHoverMenusStayOpenOnTheWayToTheirItem(t *testing.T) {
	t.Parallel()
	const item = `<a href="#" style="display:block" onclick="log('item'); return false">Item</a>`
	for name, c := range map[string]struct {
		html   string
		hovers []string
	}{
		"under a hover media query":          {`<style>.m a {display:none !important} @media (hover:hover) {.m:hover a {display:block !important}}</style><div class="m"><span>Menu</span>` + item + `</div>`, []string{"Menu"}},
		"after a delay":                      {`<div onmouseenter="t = setTimeout(() => m.hidden = false, 400)" onmouseleave="clearTimeout(t); m.hidden = true"><b>Menu</b><div id="m" hidden>` + item + `</div></div>`, []string{"Menu"}},
		"that wants to see the pointer move": {`<div onmousemove="m.hidden = (window.last ??= event.x) === event.x"><b>Menu</b><div id="m" hidden>` + item + `</div></div>`, []string{"Menu"}},
		"three levels deep": {`<style>ul {margin:0;padding:0;width:99px} li {position:relative} li > ul {display:none;position:absolute;left:99px;top:0} li:hover > ul {display:block}</style>
			<ul><li>File<ul><li>New<li>Export<ul><li>Text<li>Image<ul><li>Other<li>` + item + `</ul></ul></ul></ul>`, []string{"File", "Export", "Image"}},
		"that any scroll closes, far down": {`<div style="margin:3000px 0" onmouseenter="m.hidden = false" onmouseleave="m.hidden = true"><b>Menu</b><div id="m" hidden>` + item + `</div></div>
			<script>onscroll = () => m.hidden = true</script>`, []string{"Menu"}},
		"that any scroll closes, with the item below the fold": {`<div style="margin:660px 0 2000px;position:relative" onmouseenter="m.hidden = false" onmouseleave="m.hidden = true"><b>Menu</b>
			<div id="m" hidden style="position:absolute;padding-top:150px">` + item + `</div></div><script>onscroll = () => m.hidden = true</script>`, []string{"Menu"}},
		"taller than the window": {`<style>.m div {display:none;position:absolute;padding-top:1800px;width:99px} .m:hover div {display:block}</style>
			<span class="m"><b>Menu</b><div>` + item + `</div></span>`, []string{"Menu"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, c.html)
			for _, label := range c.hovers {
				d.must(d.hover(label))
			}
			d.must(d.click("Item"))
			d.Expect(t, "item")
		})
	}
}

func TestAPressGoesWhereAPersonsWould(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a component's host":                           `<x-buy aria-label="It" id="host" style="display:block"><template shadowrootmode="open"><button id="it">Buy</button></template></x-buy>`,
		"a drawing's group":                            `<svg><g aria-label="It" role="button"><rect id="it" width="120" height="30" onmousedown="void 0"/><circle id="no" cx="112" cy="3" r="5"/></g></svg>`,
		"a label on a shape":                           `<svg><g><rect id="it" width="120" height="30" onmousedown="void 0"/><text x="40" y="20" style="pointer-events:none">It</text></g></svg>`,
		"words that take no pointer events, on a card": `<div id="it" aria-label="Card" onclick="void 0" style="padding:50px"><p style="pointer-events:none">It</p></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, pressLog+html)
			d.must(d.step(clickErr(d, d.thing("It"))))
			d.Expect(t, "it")
		})
	}
}

func TestAPressThatFallsThroughToThePageIsRefused(t *testing.T) {
	t.Parallel()
	for _, html := range []string{`<p style="pointer-events:none">It</p>`, `<main style="height:500px"><p style="pointer-events:none">It</p></main>`} {
		d := drive(t, pressLog+html).impatient()
		d.fails(d.step(clickErr(d, d.thing("It"))), page.Intercepted, "pointer-events: none")
		d.Expect(t)
	}
}

func TestHoverReachesTheTipOfADisabledButton(t *testing.T) {
	t.Parallel()
	d := drive(t, `<span style="display:inline-block" onmouseenter="log('tip')"><button disabled style="pointer-events:none">It</button></span>`)
	d.must(d.hover("It"))
	d.Expect(t, "tip")
}

func TestARowIsFollowedWhenDowsersScrollRedrawsIt(t *testing.T) {
	t.Parallel()
	const list = `<div id="pane" style="height:100px;overflow:auto"><div id="rows" style="height:9000px;position:relative" onclick="log(event.target.parentNode.firstChild.data)"></div></div>
		<script>const rowAt = n => '<div style="position:absolute;top:' + n * 30 + 'px">Row ' + n + '<button>Open</button></div>';
		const shown = () => Array.from({length: 12}, (_, i) => i + Math.max(0, Math.floor(pane.scrollTop / 30) - 2));
		rows.innerHTML = shown().map(rowAt).join('')</script>`
	for name, onscroll := range map[string]string{
		"with new nodes": `rows.innerHTML = shown().map(rowAt).join('')`,
		"with its nodes reused": `requestAnimationFrame(() => shown().forEach((n, i) => {
			rows.children[i].style.top = n * 30 + 'px'; rows.children[i].firstChild.data = 'Row ' + n }))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, list+`<script>pane.onscroll = () => `+onscroll+`</script>`)
			d.must(d.click("Open · Row 10"))
			d.Expect(t, "Row 10")
			d.must(d.visit(d.Page(`<p draggable="true">Parcel</p>` + list + `<script>pane.onscroll = () => ` + onscroll + `;
				rows.ondragover = () => false; rows.ondrop = rows.onclick</script>`)))
			d.must(d.drag("Parcel", session.On, "Open · Row 10"))
			d.Expect(t, "Row 10")
		})
	}
}
