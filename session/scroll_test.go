package session_test

import (
	"testing"

	"dowser/session"
)

func TestScrollSaysWhatMoved(t *testing.T) {
	t.Parallel()
	const sidebar = `<div style="position:fixed;height:99px;overflow:auto"><p style="height:999px">Tools</p></div>`
	for name, c := range map[string]struct {
		html string
		want session.Scrolled
	}{
		"the page":                     {`<div style="height:5000px"></div><script>onscroll = () => log(scrollY)</script>`, session.Scrolled{Pixels: 250}},
		"a pane":                       {`<body style="overflow:hidden"><div style="height:300px;width:300px;overflow:auto" onscroll="log(this.scrollTop)"><div style="height:5000px"></div></div>`, session.Scrolled{Pixels: 250}},
		"a canvas that pans":           {sidebar + `<canvas width="1000" height="600" onwheel="log(event.deltaY); getContext('2d').fillRect(300, 300, 9, 9)"></canvas>`, session.Scrolled{ByWheel: true}},
		"a canvas that just overflows": {`<canvas style="width:99vw;height:100vh" onwheel="log(event.deltaY); getContext('2d').fillRect(9, 9, 9, 9); return false"></canvas>`, session.Scrolled{ByWheel: true}},
		"nothing":                      {`<script>onwheel = e => log(e.deltaY)</script>`, session.Scrolled{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, c.html)
			got, err := d.tab().Mouse.Scroll(d.ctx, 250)
			d.must(d.step(err))
			d.Expect(t, "250")
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}
