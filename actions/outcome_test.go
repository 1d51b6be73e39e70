package actions_test

import (
	"testing"
)

func TestAResultSaysWhatHappened(t *testing.T) {
	t.Parallel()
	const rows = `const rows = (...all) => t.innerHTML = all.map(r => '<tr><td>' + r.replaceAll(' ', '<td>')).join('')`
	for name, c := range map[string]struct{ html, step, want string }{
		"what got the focus":       {`<input autofocus onfocus="log('ready')"><button>Second</button>`, "press Tab", `the focus is now on [1] button \"Second\"`},
		"a flyout that was parked": {`<style>p + a {position:fixed;left:-200px} p:hover + a {left:9px}</style><p>Posts</p><a href="#">Add</a>`, "hover text=Posts", `"added":[`},
		"all of a table's new values": {`<button onclick="rows('Salt 45 late', 'Rice 27 paid')">Next</button><table id="t"></table>
			<script>` + rows + `; rows('Tea 27 paid', 'Oats 99 late')</script>`, "click 0", `"new_text":["Salt","45","late","Rice","27","paid"]`},
		"a row that is only laid out as one": {`<button onclick="n.textContent = 9">Next</button><div style="display:flex"><p>Tea<p id="n">8<p>paid</div>`,
			"click 0", `"new_text":["Tea","9","paid"]`},
		"a comment that was taken for text": {`<input>`, "type 0 tea # hot", "the # and what follows were taken as text"},
		"a cut": {`<button onclick="rows(...Array.from({length: 110}, (_, i) => 'a' + i + ' b'))">Next</button><table id="t"></table><script>` + rows + `</script>`,
			"click 0", `"… and 20 more"]`},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, c.html)
			if c.step == "press Tab" {
				f.site.Expect(t, "ready")
			}
			wantParts(t, string(f.ok(c.step).AppendJSON(nil)), c.want)
		})
	}
}

func TestNothingChangedIsSaidOnlyIfItIsKnown(t *testing.T) {
	t.Parallel()
	const canvas = `<canvas width="1000" height="600" onwheel="getContext('2d').fillRect(9, 9, 9, 9)"></canvas>`
	for _, c := range []struct{ html, step, want string }{
		{`<button>Dead</button>`, "click 0", "nothing changed"},
		{`<p style="height:5000px">Long</p>`, "scroll down", "the picture changed"},
		{canvas, "scroll down", "the picture changed"},
		{canvas, "press a", "no row changed; the canvas may have"},
	} {
		wantEqual(t, open(t, c.html).ok(c.step).Summary(), c.want)
	}
}
