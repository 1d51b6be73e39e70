package session_test

import (
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// bystander logs whatever reaches it.
const bystander = `id="other" onkeydown="log('keydown')" onkeyup="log('keyup')" oninput="log('input')" onclick="log('click')"`

func TestNoKeyReachesAnotherElement(t *testing.T) {
	t.Parallel()
	const third = `value.length == 3 && `
	for name, html := range map[string]string{
		"another field":                  `<input aria-label="F" oninput="` + third + `other.focus()"><input ` + bystander + `>`,
		"between two events":             `<input aria-label="F" onkeydown="` + third + `other.focus()"><input ` + bystander + `>`,
		"a modal's button":               `<input aria-label="F" oninput="` + third + `d.showModal()"><dialog id="d"><button ` + bystander + `>Discard</button></dialog>`,
		"another field in its place":     `<input aria-label="F" type="password" oninput="` + third + `(hidden = true, other.hidden = false, other.focus())"><input hidden ` + bystander + `>`,
		"a small box after a long field": `<input aria-label="F" oninput="` + third + `other.focus()"><input maxlength="4" ` + bystander + `>`,
		"another paragraph": `<div contenteditable oninput="f.textContent.length == 3 && getSelection().collapse(other, 1); other.textContent == 'B' || log('input')">
			<p id="f" role="textbox" aria-label="F">A</p><p id="other">B</p></div>`,
		"a new frame": `<input aria-label="F" oninput="if (` + third + `true) { const w = document.body.appendChild(document.createElement('iframe')).contentWindow;
			w.onkeydown = () => log('keydown'); w.focus() }">`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, html)
			d.fails(d.typeIn("F", "Ada Lovelace"), page.NotEditable, "lost the focus", "keys to go")
			d.Expect(t)
		})
	}
	t.Run("the page around a cross-site frame", func(t *testing.T) {
		t.Parallel()
		d := driveFrames(t, func(site *sessiontest.Site) string {
			return `<input ` + bystander + `><script>onmessage = () => other.focus()</script><iframe src="` +
				site.CrossPage(`<input aria-label="F" oninput="parent.postMessage(1, '*')">`) + `"></iframe>`
		})
		d.fails(d.typeIn("F", strings.Repeat("x", 400)), page.NotEditable, "lost the focus")
		d.Expect(t)
	})
}

func TestADialogInMidTextIsNoSuccess(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input aria-label="F" oninput="value.length == 3 && alert('Too long')">`)
	d.fails(d.typeIn("F", "abcdef"), page.DialogOpen, "to go")
}

func TestTheFocusMayMoveOnceTheTextIsIn(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input aria-label="F" oninput="value.length == 3 && other.focus()"><input `+bystander+`>`)
	d.must(d.typeIn("F", "abc"))
	d.Expect(t)
}

func TestTypeReplacesAllOfTheContentAndNothingElse(t *testing.T) {
	t.Parallel()
	const cell = `<table role="grid" tabindex="0" id="zone"><tr><td>Left<td id="f" aria-label="F" role="gridcell" tabindex="-1" style="width:200px">old</table>`
	for name, c := range map[string]struct{ html, text, want string }{
		"a cell in rich text":                         {`<div contenteditable id="zone"><p>Intro</p><table><tr><td>one<td role="textbox" aria-label="F">two<td>three</table></div>`, "new", "Intro one new three"},
		"an empty block":                              {`<div id="zone"><p contenteditable>First</p><p contenteditable aria-label="F" onkeydown="/Back|Del|Control|Meta/.test(event.key) && remove()">&#xFEFF;</p></div>`, "new", "First new"},
		"an editor that takes only Enter for a break": {`<div contenteditable id="zone" aria-label="F" onbeforeinput="return event.inputType != 'insertParagraph'">old</div>`, "a\nb", "a b"},
		"a field drawn anew on the focus":             {`<div id="zone"><input aria-label="F" value="old" onfocus="this.onfocus = null; const i = cloneNode(); i.onfocus = null; replaceWith(i); i.focus()"></div>`, "new", "new"},
		"a field drawn anew on each key":              {`<div id="zone" oninput="const i = event.target.cloneNode(); event.target.replaceWith(i); i.focus(); i.setSelectionRange(99, 99)"><input aria-label="F"></div>`, "new", "new"},
		"a field that keeps its caret at the end":     {`<div id="zone"><input aria-label="F" value="old" onkeydown="setSelectionRange(99, 99)"></div>`, "new", "new"},
		"a field that is read-only at first":          {`<div id="zone"><input aria-label="F" readonly onfocus="setTimeout(() => readOnly = false, 150)"></div>`, "new", "new"},
		"an editor that learns of the selection late": {`<div id="zone" contenteditable aria-label="F">old</div><script>let text = 'old', from = 3;
			document.onselectionchange = () => getSelection().isCollapsed || setTimeout(() => from = 0, 60);
			zone.onbeforeinput = e => { text = text.slice(0, from) + (e.data ?? ''); from = text.length; zone.textContent = text; getSelection().collapse(zone, +!!text); return false }</script>`, "new", "new"},
		"the boxes of a code":                  {`<div id="zone" oninput="event.target.nextElementSibling?.focus()"><input aria-label="F" maxlength="1" value="9"><input maxlength="1" value="9"><input maxlength="1" value="9"></div>`, "123", "1 2 3"},
		"the boxes of a date":                  {`<div id="zone" oninput="event.target.value.length == 2 && setTimeout(() => event.target.nextElementSibling?.focus())"><input aria-label="F" size="2"><input size="2"><input size="4"></div>`, "31122030", "31 12 2030"},
		"a placeholder that becomes an editor": {`<div id="zone"><p role="button" tabindex="0" aria-label="F" onfocus="onfocus = null; outerHTML = '<p contenteditable id=e style=min-height:1lh></p>'; e.focus()">Write</p></div>`, "new", "new"},
		"a cell that opens an editor on a key": {cell + `<script>zone.onkeydown = () => { zone.onkeydown = null; f.innerHTML = '<input>'; f.firstChild.focus() }</script>`, "new", "Left new"},
		"a cell whose editor has the old text": {cell + `<script>zone.onkeydown = () => { zone.onkeydown = null; f.innerHTML = '<input value=old>'; f.firstChild.focus(); f.firstChild.setSelectionRange(3, 3) }</script>`, "new", "Left new"},
		"a code editor that closes brackets": {`<div id="zone" contenteditable aria-label="F" style="font-family:monospace" onkeydown="event.key == '(' && document.execCommand('insertText', false, ')')"
			onpaste="textContent = event.clipboardData.getData('text/plain'); return false">old</div>`, "f(x)", "f(x)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, c.html+`<button onclick="log([zone.innerText, ...[...zone.querySelectorAll('input')].map(i => i.value)].join(' ').replace(/\s+/g, ' ').trim())">Read</button>`)
			d.must(d.remarked(d.tab().Keyboard.Type(d.ctx, d.thing("F"), c.text)))
			d.must(d.remarked(d.tab().Mouse.Click(d.ctx, d.thing("Read"), session.Click{})))
			d.Expect(t, c.want)
		})
	}
}

func TestOldTextThatSurvivesIsAFailure(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"in a field":                      `<input aria-label="F" value="old" onkeydown="setSelectionRange(99, 99); return event.key != 'Backspace'">`,
		"in rich text":                    `<div contenteditable aria-label="F" onbeforeinput="textContent += event.data ?? ''; return false">old</div>`,
		"that comes back later":           `<input aria-label="F" value="old" oninput="clearTimeout(window.t); t = setTimeout(() => value = 'old' + value, 200)">`,
		"in an editor that draws its own": `<div style="position:relative;height:99px"><textarea aria-label="F" style="opacity:0" oninput="v.textContent += event.data ?? ''"></textarea><p id="v">old</p></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, html)
			d.fails(d.typeIn("F", "new"), page.NotEditable, "kept its old text")
		})
	}
}

func TestReformattingIsNoFailure(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ value, format, text, want string }{
		"a dialling code": {"+1 ", `'+1 ' + value.replace(/^\+1 ?|\D/g, '')`, "555", "+1 555"},
		"a prefix":        {"https://", `'https://' + value.replace(/^https:\/?\/?/, '')`, "tea", "https://tea"},
		"capitals":        {"ABC", `value.toUpperCase()`, "abc", "ABC"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, `<input aria-label="F" value="`+c.value+`" oninput="value = `+c.format+`">`)
			d.must(d.typeIn("F", c.text))
			if got := d.row("F").Value; got != c.want || !strings.Contains(d.remark, c.want) {
				t.Errorf("it holds %q, with the remark %q", got, d.remark)
			}
		})
	}
}

func TestTypeOnACanvasGoesByThePicture(t *testing.T) {
	t.Parallel()
	d := drive(t, `<canvas aria-label="Game" tabindex="0" onkeydown="log(event.key); getContext('2d').fillRect(9, 9, 50, 50)"></canvas>
		<canvas aria-label="Dead" tabindex="0"></canvas>`)
	d.must(d.remarked(d.tab().Keyboard.Type(d.ctx, d.thing("Game"), "go")))
	d.Expect(t, "g", "o")
	d.fails(d.remarked(d.tab().Keyboard.Type(d.ctx, d.thing("Dead"), "go")), page.NotEditable, "ignored the keys")
}

func TestFocusedFindsTheElementInAnyFrame(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<input aria-label="First"><iframe src="` + site.CrossPage(`<button>Second</button>`) + `"></iframe>`
	})
	d.must(d.click("First"))
	d.must(d.step(d.tab().Keyboard.Press(d.ctx, "Tab")))
	if got := d.tab().Keyboard.Focused(d.ctx); got.Ref != d.row("Second").Ref {
		t.Errorf("the focus is on %v", got)
	}
}

func TestTypeReplacesSlatesContentAgainAndAgain(t *testing.T) {
	t.Parallel()
	d := driveSite(t, sessiontest.Start(t), serveBundle(t, "", bundleOf(t, "slate.jsx"), ""))
	for _, text := range []string{"fresh", "two\nlines", "", "again"} {
		d.must(d.typeIn("F", text))
		d.must(d.click("Read"))
		d.Expect(t, strings.ReplaceAll(text, "\n", "/"))
	}
}
