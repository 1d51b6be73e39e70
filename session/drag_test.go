package session_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

const (
	parcel = `<div draggable="true" style="width:99px;padding:20px" ondragstart="event.dataTransfer.setData('text/x-id', 'parcel')">Parcel</div>`
	van    = `<div style="width:99px;padding:40px" ondragover="event.preventDefault()" ondrop="log(event.dataTransfer.getData('text/x-id'))">Van</div>`
	// knob logs what it is let go over, if its page's script has set `lifted`.
	knob = `<div id="k" style="width:60px;padding:20px;user-select:none">Parcel</div><div id="s" style="margin:99px 300px;padding:40px">Van</div>
		<script>let lifted = false; addEventListener('pointerup', e => log(lifted && document.elementsFromPoint(e.x, e.y).includes(s) ? 'parcel' : 'lost'))</script>`
)

func TestDragDelivers(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"HTML5":                  parcel + van,
		"HTML5, far down a pane": parcel + `<div style="margin-top:1500px;height:200px;overflow:auto"><div style="height:2000px"></div>` + van + `</div>`,
		"HTML5, when the lift moves the destination":     `<div id="gap"></div><div ondragstart="setTimeout(() => spacer.style.height = '200px')">` + parcel + `</div><div id="spacer"></div>` + van,
		"HTML5, to a destination that is partly covered": parcel + `<div style="position:relative;width:179px">` + van + `<div style="position:absolute;inset:20px" ondragover="return false" ondrop="log('cover')"></div></div>`,
		"HTML5, to a destination under a sticky bar": `<div style="position:fixed;inset:0 0 auto;height:420px" ondragover="return false" ondrop="log('bar')"></div>
			<div style="margin:900px 0 2000px">` + van + `</div>` + parcel + `<div style="height:2000px"></div>`,
		"HTML5, unless pressed on its very centre": `<div style="width:139px" onpointerdown="virtual = event.x == 8 + 139 / 2" ondragstart="return !virtual">` + parcel + `</div>` + van,
		"a long way before it lifts":               knob + `<script>let moves = 0; k.onmousedown = d => onmousemove = e => lifted = Math.hypot(e.x - d.x, e.y - d.y) > 40 && ++moves > 5</script>`,
		"HTML5, onto a zone with a zone in it": parcel + `<div role="button" aria-label="Van" style="width:99px;padding:40px" ondragover="return false" ondrop="log('parcel')">
			<p style="height:99px" ondrop="event.stopPropagation(); log('inner')"></p></div>`,
		"HTML5, onto a folder with its children showing": `<ul><li role="treeitem" aria-label="Van">Folder<ul><li role="treeitem">A<li role="treeitem">B<li role="treeitem">C</ul>
			<li role="treeitem" draggable="true">Parcel</ul><script>ondragover = () => false; ondrop = e => log(e.target.ariaLabel ? 'parcel' : 'child')</script>`,
		"HTML5, by a card and not its picture": `<div draggable="true" aria-label="Parcel" style="width:99px;padding:9px" ondragstart="event.dataTransfer.setData('text/x-id', event.target.alt ?? 'parcel')">
			<img alt="Picture" width="99" height="99" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></div>` + van,
		"by a handle that shows on hover": `<style>b {visibility:hidden} p:hover b {visibility:visible}</style>
			<p><b draggable="true" ondragstart="event.dataTransfer.setData('text/x-id', 'parcel')">::</b> Parcel</p>` + van,
		"from one panel to words in a like one": `<style>p {float:left;width:200px;height:200px;margin:20px;background:#eee;user-select:none}</style>
			<p class="panel"><span id="k">Parcel</span><p class="panel"><span id="s">Van</span></p>
			<script>k.onpointerdown = () => onpointerup = e => log(e.target === s ? 'parcel' : 'lost')</script>`,
		"from a port to a port, and not to its node": `<svg width="600" height="200"><g class="node" style="cursor:move"><rect width="120" height="30"/><rect aria-label="Parcel" role="button" x="115" y="10" width="10" height="10"/></g>
			<g class="node" transform="translate(300,99)"><rect width="120" height="30"/><rect id="s" aria-label="Van" role="button" x="-5" y="10" width="10" height="10"/></g></svg>
			<script>onpointerdown = e => e.target.parentNode.parentNode.append(e.target.parentNode); onpointerup = e => log(e.target === s ? 'parcel' : 'lost')</script>`,
		"carried at the end of the body":   knob + `<p>Foot</p><script>k.onpointerdown = () => { lifted = true; k.style.position = 'absolute'; document.body.append(k) }</script>`,
		"past a hint that the drag brings": knob + `<script>k.onpointerdown = () => { lifted = true; s.insertAdjacentHTML('afterend', '<div>Drop it above</div>') }</script>`,
		"pointer capture":                  knob + `<script>let moves = 0; k.onpointerdown = e => k.setPointerCapture(e.pointerId); k.onpointermove = e => lifted = e.buttons === 1 && ++moves > 3</script>`,
		"a distance threshold":             knob + `<script>k.onmousedown = d => onmousemove = e => lifted ||= e.target === k && Math.hypot(e.x - d.x, e.y - d.y) > 15</script>`,
		"a long press":                     knob + `<script>k.onmousedown = () => { const t = setTimeout(() => lifted = true, 500); onmousemove = () => clearTimeout(t) }</script>`,
		"a delay without a timer":          knob + `<script>k.onmousedown = () => { const t = Date.now(); k.onmousemove = () => lifted = Date.now() - t > 250 }</script>`,
		"a pause over the destination":     knob + `<script>s.onmouseenter = () => setTimeout(() => lifted = true, 300)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, html)
			d.must(d.drag("Parcel", session.On, "Van"))
			d.Expect(t, "parcel")
		})
	}
}

func TestDragCrossesFrames(t *testing.T) {
	t.Parallel()
	const after = `<button onclick="log('alive')">After</button>`
	frame := func(url string) string { return `<iframe style="height:250px" src="` + url + `"></iframe>` }
	for name, html := range map[string]func(*sessiontest.Site) string{
		"into a frame":              func(s *sessiontest.Site) string { return parcel + after + frame(s.Page(van)) },
		"into a cross-site frame":   func(s *sessiontest.Site) string { return parcel + after + frame(s.CrossPage(van)) },
		"out of a cross-site frame": func(s *sessiontest.Site) string { return frame(s.CrossPage(parcel+after)) + van },
		"within a cross-site frame": func(s *sessiontest.Site) string { return frame(s.CrossPage(parcel + van + after)) },
		"to a frame far below": func(s *sessiontest.Site) string {
			return frame(s.Page(parcel+after)) + `<div style="height:2000px"></div>` + frame(s.CrossPage(van))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := driveFrames(t, html)
			d.must(d.drag("Parcel", session.On, "Van"))
			d.must(d.click("After"))
			d.Expect(t, "parcel", "alive")
		})
	}
}

// sortables are the ways in which lists reorder. Each is given `lists`, and calls report() at the end.
var sortables = map[string]string{
	"at the drop, by the half": `for (const li of document.querySelectorAll('li')) { li.draggable = true; li.ondragstart = () => held = li; li.ondragover = e => e.preventDefault();
		li.ondrop = e => { const r = li.getBoundingClientRect(); li[e.y < r.top + r.height / 2 ? 'before' : 'after'](held); report() } }`,
	"as soon as it is over a neighbour": `for (const li of document.querySelectorAll('li')) { li.draggable = true; li.ondragstart = () => held = li; li.ondragend = report;
		li.ondragenter = () => li !== held && li[li.compareDocumentPosition(held) & 2 ? 'after' : 'before'](held) }`,
	"past the middle, with the pointer": `onpointerdown = e => { held = e.target.closest('li'); e.preventDefault() }; onpointerup = report;
		onpointermove = e => { const li = held && e.target.closest('li'), r = li?.getBoundingClientRect(); if (li && li !== held) li[e.y < r.top + r.height / 2 ? 'before' : 'after'](held) }`,
}

// move is a drag, and the order that the page logs after it.
type move struct {
	from     string
	place    session.Place
	to, want string
}

// sorts makes each move on a fresh load of the page.
func (d *driver) sorts(moves []move) {
	d.t.Helper()
	for _, m := range moves {
		d.must(d.visit(d.URL))
		d.must(d.drag(m.from, m.place, m.to))
		d.Expect(d.t, m.want)
	}
}

func TestDragSortsLists(t *testing.T) {
	t.Parallel()
	moves := []move{
		{"A", session.On, "C", "BCAD|XY"},
		{"D", session.On, "B", "ADBC|XY"},
		{"A", session.Before, "D", "BCAD|XY"},
		{"D", session.After, "A", "ADBC|XY"},
		{"B", session.On, "Y", "ACD|XBY"},
		{"B", session.After, "Y", "ACD|XYB"},
	}
	for name, script := range sortables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, `<style>li {padding:12px;user-select:none}</style><ul><li><span>A</span><li><span>B</span><li><span>C</span><li><span>D</span></ul><ul><li><span>X</span><li><span>Y</span></ul>
				<script>let held; const report = () => log([...document.querySelectorAll('ul')].map(ul => ul.textContent).join('|'));`+script+`</script>`)
			d.sorts(moves)
		})
	}
}

func TestDragOntoAHeadingGoesToTheTopOfItsColumn(t *testing.T) {
	t.Parallel()
	const style = `<style>.card {padding:14px} .column {float:left;width:240px} .gu-mirror {position:fixed} .gu-hide {display:none}</style>`
	d := driveSite(t, sessiontest.Start(t), serveBundle(t, style, bundleOf(t, "page.jsx"), "dragulaBoard"))
	d.must(d.remarked(d.tab().Mouse.Drag(d.ctx, d.find("text=Bananas"), session.Drop{Destination: new(d.find("text=Doing"))})))
	d.Expect(t, "AC|BX|")
}

// rows is a list of HTML5 items, which drop(li) sorts.
func rows(drop string) string {
	return `<style>li {padding:12px} ul {padding-bottom:40px}</style><ul id="list"><li>A<li>B<li>C<li>D</ul><button onclick="log([...list.children].map(li => li.innerText).join(''))">Report</button><script>let held;
		for (const li of list.children) li.draggable = true;
		ondragstart = e => { held = e.target }; ondragover = e => { e.target.title = ''; return false };
		ondrop = e => { const li = e.target.closest('li');` + drop + `}</script>`
}

func TestDragCorrectsAListThatSortsAtTheDrop(t *testing.T) {
	t.Parallel()
	for name, drop := range map[string]string{
		"always before the row, as JupyterLab does": `li ? li.before(held) : list.append(held)`,
		"drawn when idle, as WordPress does": `const side = e.y < li.offsetTop + 21 ? 'before' : 'after', item = held; item.title = '';
			const later = turns => turns ? requestIdleCallback(() => later(turns - 1)) : li[side](item); later(3)`,
		"drawn anew": `const names = [...list.children].map(li => li.innerText), to = names.indexOf(li.innerText);
			names.splice(to, 0, ...names.splice(names.indexOf(held.innerText), 1));
			list.innerHTML = names.map(name => '<li draggable="true">' + name).join('');
			for (const li of list.children) li.append(Object.assign(document.createElement('b'), {hidden: true, textContent: Math.random()}))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, rows(drop))
			for _, m := range []move{
				{"A", session.On, "C", "BCAD"}, {"B", session.After, "C", "CBAD"}, {"C", session.Before, "D", "BACD"},
				{"B", session.After, "D", "ACDB"}, {"B", session.After, "A", "ABCD"}, {"B", session.Before, "C", "ABCD"}, {"A", session.On, "B", "BACD"},
			} {
				d.must(d.drag(m.from, m.place, m.to))
				if place := fmt.Sprintf("place %d of 4", strings.Index(m.want, m.from)+1); !strings.Contains(d.remark, place) {
					t.Errorf("%v: the remark %q lacks %q", m, d.remark, place)
				}
				d.must(d.click("Report"))
				d.Expect(t, m.want)
			}
		})
	}
}

func TestDragOnTheNextRowOfAListThatInsertsBefore(t *testing.T) {
	t.Parallel()
	list := func(mark string) string {
		return `<style>li {padding:12px;user-select:none} .over {` + mark + `}</style><ul id="list"><li>A<li>B<li>C</ul><script>let held;
			onpointerdown = e => (held = e.target).title = '';
			onpointermove = e => { for (const li of list.children) li.className = held && li === e.target ? 'over' : '' };
			onpointerup = e => { if (held.nextElementSibling !== e.target) { e.target.before(held); log(list.textContent) } held = null }</script>`
	}
	d := drive(t, list("border-top:2px solid"))
	d.must(d.drag("A", session.On, "B"))
	d.Expect(t, "BAC")
	// Without a line, the row may be a folder that refuses the item, and a second drop would go into the next.
	d.must(d.visit(d.Page(list("background:gold"))))
	d.fails(d.drag("A", session.On, "B"), page.DropRejected, "still in place 1 of 3", "before or after")
	d.Expect(t)
}

func TestDragFailsIfTheItemEndsElsewhere(t *testing.T) {
	t.Parallel()
	d := drive(t, rows(`list.append(held)`))
	d.fails(d.drag("A", session.On, "B"), page.DropRejected, "did not end on", `place 4 of 4, after "D"`)
	d.must(d.visit(d.Page(rows(``))))
	d.fails(d.drag("A", session.After, "C"), page.DropRejected, "still in place 1 of 4")
	d.must(d.visit(d.Page(rows(`held.remove()`))))
	d.fails(d.drag("A", session.After, "C"), page.DropRejected, "gone")
	d.must(d.visit(d.Page(rows(`list.prepend(held)`) + `<script>ondragenter = e => e.target.matches('li') && e.target !== held && e.target.after(held)</script>`)))
	d.fails(d.drag("A", session.On, "C"), page.DropRejected, "still in place 1 of 4")
	d.must(d.visit(d.Page(rows(`log('dropped')`) + `<script>ondragenter = () => list.children[0] === held && list.children[1].after(held)</script>`)))
	d.fails(d.drag("A", session.On, "D"), page.DropRejected, "given up")
	d.Expect(t)
}

func TestDragLaysAnItemOverItsPlaceholder(t *testing.T) {
	t.Parallel()
	d := drive(t, `<style>li {height:40px;user-select:none}</style><ul><li>A<li>B<li>C</ul><script>let held, grip, gap = document.createElement('li');
		onpointerdown = e => { held = e.target; grip = [e.x - held.offsetLeft, e.y - held.offsetTop]; held.after(gap); held.style = 'position:fixed;pointer-events:none' };
		onpointermove = e => held && e.target.matches('li') && e.target !== gap && e.target.before(gap);
		onpointerup = e => { log([e.x - grip[0] - gap.offsetLeft, e.y - grip[1] - gap.offsetTop].map(Math.round)); gap.replaceWith(held); held.style = '' }</script>`)
	d.must(d.drag("C", session.Before, "B"))
	d.Expect(t, "0,0")
}

func TestDragSaysWhatChanged(t *testing.T) {
	t.Parallel()
	const boxes = `<style>div {position:absolute;width:60px;height:60px;user-select:none}</style>
		<div id="k" style="left:20px;top:20px">Parcel</div><div id="s" style="left:220px;top:120px">Van</div>`
	for want, script := range map[string]string{
		"it moved by 200, 100":                         `Object.assign(k.style, {left: '220px', top: '120px'})`,
		"it moved into that":                           `s.append(k)`,
		"it is gone from where it was":                 `k.remove()`,
		`the picture changed, and "Receipt" appeared`:  `s.insertAdjacentHTML('beforeend', '<p>Receipt</p>')`,
		"the picture changed":                          `document.querySelector('canvas').getContext('2d').fillRect(0, 0, 9, 9)`,
		"the page changed, but it stayed where it was": `s.className = 'full'`,
		"nothing on the page changed":                  `k.style.left = '99px'; k.setAttribute('style', 'left:20px;top:20px')`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			d := drive(t, boxes+`<canvas></canvas><script>onpointerup = () => {`+script+`}</script>`)
			d.must(d.drag("Parcel", session.On, "Van"))
			if redrawn := d.settling.Redrawn; d.remark != want || redrawn == strings.Contains(want, "page changed") {
				t.Errorf("the remark is %q, and redrawn %v", d.remark, redrawn)
			}
		})
	}
}

func TestDragReachesARowAtTheEdgeOfAListThatScrollsByItself(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div id="s" style="height:320px;overflow:auto;user-select:none"></div><script>
		for (let i = 0; i < 40; i++) s.insertAdjacentHTML('beforeend', '<div style="height:40px;cursor:grab">R' + i + '</div>');
		let y, timer;
		onpointermove = e => y = e.y;
		s.onpointerdown = () => timer = setInterval(() => s.scrollTop += 10 * ((y > 280) - (y < 50)), 16);
		onpointerup = e => { clearInterval(timer); log(document.elementFromPoint(e.x, e.y).textContent) }</script>`)
	for _, to := range []string{"R7", "R30", "R0"} {
		d.must(d.drag("R1", session.On, to))
		d.Expect(t, to)
	}
}

func TestDragByAnOffset(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div style="cursor:grab;padding:20px;margin:99px;user-select:none" onpointerdown="from = event">Knob</div><script>onpointerup = e => log([e.x - from.x, e.y - from.y])</script>`)
	d.must(d.remarked(d.tab().Mouse.Drag(d.ctx, d.row("Knob"), session.Drop{By: page.Point{X: 120, Y: -30}})))
	d.Expect(t, "120,-30")
	d.must(d.visit(d.Page(`<p style="padding:40px;user-select:none" onpointerdown="from = event.x; far = 0">Pad</p>
		<script>onpointermove = e => e.buttons && (far = Math.max(far, e.x - from)); onpointerup = () => log(far)</script>`)))
	d.must(d.remarked(d.tab().Mouse.Drag(d.ctx, d.thing("Pad"), session.Drop{By: page.Point{X: 10}})))
	d.Expect(t, "10") // and no further on the way, which a pen would draw
	d.must(d.visit(d.Page(`<input type="range" aria-label="Volume">`)))
	d.must(d.remarked(d.tab().Mouse.Drag(d.ctx, d.row("Volume"), session.Drop{By: page.Point{X: 200}})))
	if d.remark != "its value is now 100" {
		t.Errorf("the remark is %q", d.remark)
	}
}

func TestDragSaysWhetherThePageTookIt(t *testing.T) {
	t.Parallel()
	d := drive(t, parcel+van+`<p>Wall</p><p>Just words to select</p><script>ondragend = () => log('ended')</script>`)
	d.must(d.drag("Parcel", session.On, "Van"))
	if !strings.Contains(d.remark, "took the drop") {
		t.Errorf("the remark is %q", d.remark)
	}
	d.fails(d.drag("Parcel", session.On, "Wall"), page.DropRejected, "Wall")
	d.Expect(t, "parcel", "ended", "ended")
	d.must(d.visit(d.Page(`<p draggable="true" ondragstart="return false">Parcel</p><p>Wall</p>`)))
	d.fails(d.drag("Parcel", session.On, "Wall"), page.DropRejected, "refused to start")
	d.must(d.visit(d.Page(`<span>Just words to select</span><p style="margin-top:99px">Wall</p>`)))
	d.fails(d.drag("Just words to select", session.On, "Wall"), page.DropRejected, "did not lift")
}

func TestADragThatEndsEarlyLetsGo(t *testing.T) {
	t.Parallel()
	const report = `<button onclick="log('free')" onpointermove="event.buttons && log('held')">After</button>`
	t.Run("cancelled", func(t *testing.T) {
		t.Parallel()
		for _, html := range []string{parcel + van, `<div onclick="log('clicked')" style="padding:30px">Parcel</div><p onpointerup="log('dropped')">Van</p>`} {
			d := drive(t, html+report)
			ctx, cancel := context.WithCancel(d.ctx)
			d.ctx = session.WithActionOptions(ctx, session.ActionOptions{Progress: func(p page.Progress) {
				if p.Phase == page.PhaseMove && d.tab().Mouse.Position() != (page.Point{}) {
					cancel()
				}
			}})
			d.fails(d.drag("Parcel", session.On, "Van"), page.Cancelled)
			d.ctx = t.Context()
			d.must(d.click("After"))
			d.Expect(t, "free")
		}
	})
	t.Run("another item lifts", func(t *testing.T) {
		t.Parallel()
		d := drive(t, `<div onmousedown="style.marginTop = '-60px'">`+parcel+strings.Replace(parcel, "Parcel", "Letter", 1)+`</div>`+van+report)
		d.fails(d.drag("Parcel", session.On, "Van"), page.DropRejected, "something else lifted")
		d.must(d.click("After"))
		d.Expect(t, "free")
	})
	t.Run("a cover comes with the pointer", func(t *testing.T) {
		t.Parallel()
		const cover = `<div id="cover" hidden style="position:fixed;inset:0" onmousedown="log('down')" onmouseup="log('up')" onpointerup="log('up')"></div>`
		d := drive(t, `<div onpointerover="cover.hidden = false">`+parcel+`</div>`+van+cover).impatient()
		d.fails(d.drag("Parcel", session.On, "Van"), page.Intercepted, "div#cover")
		d.Expect(t)
	})
	t.Run("the destination goes away", func(t *testing.T) {
		t.Parallel()
		d := drive(t, `<div ondragstart="gone.remove()">`+parcel+`</div><div id="gone">`+van+`</div>`+report)
		d.fails(d.drag("Parcel", session.On, "Van"), page.Stale, "Van")
		d.must(d.click("After"))
		d.Expect(t, "free")
	})
}
