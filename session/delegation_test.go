package session_test

import "testing"

func TestAHandlersSourceSaysWhomItServes(t *testing.T) {
	const tiles = `<p>Prose</p><div id="c"><b class="tile" data-act="1">One</b> <b class="tile" data-act="2">It</b></div>`
	const card = `<div id="c"><h3>It</h3><button>Buy</button><button>Like</button></div>`
	both, whole := []string{"clickable One", "clickable It"}, []string{"clickable It", "button Buy", "button Like"}
	for name, c := range map[string]struct {
		html, script string
		want         []string
	}{
		"closest":              {tiles, `document.onclick = e => { const t = e.target.closest('.tile'); if (t) log(t.textContent) }`, both},
		"an early return":      {tiles, `onclick = function (e) { if (!e.target.matches(".tile")) return; log(e.target.textContent) }`, both},
		"minified, by a class": {tiles, `document.body.onmousedown=({target:t})=>{t.classList.contains("tile")&&log(t.textContent)}`, both},
		"a data attribute":     {tiles, `document.onclick = e => { const $t = e.target; if ($t.dataset.act) log($t.textContent) }`, both},
		"a tag":                {tiles, `c.onclick = e => { if (e.target.tagName !== 'B') return; log(e.target.textContent) }`, both},
		"whatever is clicked":  {tiles, `c.style.cursor = 'pointer'; c.onclick = e => log(e.target.textContent)`, both},
		"a table's cells":      {`<table id="c"><tr><td>One<td>It</table>`, `c.onclick = e => log(e.target.textContent)`, both},
		"a branch and its leaf": {
			`<ul id="c"><li>It<ul><li>One</ul></ul>`, `c.onclick = e => log(e.target.closest('li').firstChild.data)`,
			[]string{"clickable It", "clickable One"},
		},
		"a row and its part": {
			`<div id="c" style="cursor:pointer">It <i class="edit">Edit</i></div>`, `c.onclick = e => log(e.target.matches('.edit') ? 'Edit' : 'It')`,
			[]string{"clickable It", "clickable Edit"},
		},
		"a card that never looks":         {card, `c.onclick = () => log('It')`, whole},
		"a card that spares its buttons":  {card, `c.onclick = e => { if (e.target.closest('button')) return; log('It') }`, whole},
		"a panel that serves its buttons": {`<div id="c"><h3>Title</h3><button>It</button></div>`, `c.onclick = e => e.target.closest('button') && log('It')`, []string{"button It"}},
		"words in a label":                {`<label><input type="checkbox"> Read <u id="c">It</u></label>`, `c.onclick = () => log('It')`, []string{"checkbox Read It", "clickable It"}},
		"a picture that fills a link": {
			`<a href="#" aria-label="It"><svg width="50" height="50"></svg></a>`, `document.onclick = e => e.target.matches('svg') && log('It')`,
			[]string{"link It"},
		},
		"what a click outside closes": {
			`<p class="a">A<p class="b">B<p class="c">C<p class="d">D</p><button onclick="log('It')">It</button>`,
			`const shut = () => {}; document.onclick = e => { if (!e.target.closest('.a')) shut() };
			document.onmouseup = e => { if (e.target.closest('.b')) return; shut() }; document.onmousedown = e => e.target.closest('.c') || shut();
			onclick = e => { const inside = e.target.closest('.d'); if (!inside) shut() }`,
			[]string{"button It"},
		},
		"a list of two that is only sorted": {
			`<style>.card {background:#eee}</style><div id="c"><p class="card">One<p class="card">Two</div><button onclick="log('It')">It</button>`,
			`c.onpointerdown = e => lift(e)`, []string{"button It"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, c.html+`<script>`+c.script+`</script>`)
			d.lists(c.want...)
			d.must(d.click("It"))
			d.Expect(t, "It")
		})
	}
}
