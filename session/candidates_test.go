package session_test

import "testing"

func TestAHandlerMakesACardOrItsItemsControls(t *testing.T) {
	t.Parallel()
	const inside = `<h3>It</h3><button>Buy</button><button>Like</button></div>`
	whole := []string{"clickable It", "button Buy", "button Like"}
	for name, c := range map[string]struct {
		html, script string
		want         []string
	}{
		"a branch and its leaf": {
			`<ul id="c"><li>It<ul><li>One</ul></ul>`, `c.onclick = e => log(e.target.closest('li').firstChild.data)`,
			[]string{"clickable It", "clickable One"},
		},
		"a card whose handler takes no event, as on MUI's": {`<div id="c">` + inside, `c.onclick = () => log('It')`, whole},
		"a card with an inline handler":                    {`<div onclick="log('It')">` + inside, ``, whole},
		"a panel that serves its buttons": {
			`<div id="c"><h3>Title</h3><button>It</button><button>Other</button></div>`, `c.onclick = e => e.target.closest('button') && log('It')`,
			[]string{"button It", "button Other"},
		},
		"words in a label": {
			`<label><input type="checkbox"> Read <u id="c">It</u></label>`, `c.onclick = () => log('It')`, []string{"checkbox Read It", "clickable It"},
		},
		"a list of two that is only sorted, as by jQuery UI": {
			`<style>.card {background:#eee}</style><div id="c"><p class="card">One<p class="card">Two</div><button onclick="log('It')">It</button>`,
			`c.onpointerdown = e => lift(e)`, []string{"button It"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, c.html+`<script>`+c.script+`</script>`)
			d.lists(c.want...)
			d.must(d.click("It"))
			d.Expect(t, "It")
		})
	}
}

func TestTextThatOnlyTheDocumentListensForIsClickedFromTheListOfEverything(t *testing.T) {
	t.Parallel()
	d := drive(t, `<p class="tile">One<p class="tile">It</p><script>document.onclick = e => e.target.matches('.tile') && log(e.target.textContent)</script>`)
	d.lists()
	d.list = d.tab().Reader.List(d.ctx, true)
	d.must(d.click("It"))
	d.Expect(t, "It")
}
