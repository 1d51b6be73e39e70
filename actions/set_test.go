package actions_test

import (
	"testing"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

const sizedPage = `<button onclick="log(innerWidth + 'x' + innerHeight)">Size</button>
<script>onresize = () => setTimeout(() => { document.querySelector('button').textContent = 'Width ' + innerWidth }, 100)</script>`

func TestSetViewportResizesEveryTabAndSettles(t *testing.T) {
	t.Parallel()
	f := open(t, sizedPage)
	f.ok("tab new")
	f.ok("visit " + f.site.URL)
	result := f.ok("set viewport 500x400")
	wantEqual(t, result.Message, "Set the viewport to 500x400")
	wantParts(t, result.Page.Elements[0].String(), "Width 500")
	f.ok("click button")
	f.ok("tab close")
	f.ok("click button")
	f.ok("tab new")
	f.ok("visit " + f.site.CrossPage(sizedPage))
	f.ok("click button")
	f.site.Expect(t, "500x400", "500x400", "500x400")
	for _, size := range []string{"800", "99x600", "800x10001", "800x600x2", "wide", "-800x600", "800.5x600"} {
		f.fails("set viewport "+size, page.InvalidArgument, size, "from 100 to 10000")
	}
}

func TestTheViewportOptionOutranksTheSizeThatAScriptStartsWith(t *testing.T) {
	t.Parallel()
	x := actions.NewExecutor(sessiontest.Launch(t, session.Options{Width: 640, Height: 480}), actions.Config{})
	f := &fixture{t: t, x: x, user: x.User(), site: sessiontest.Serve(t, sizedPage)}
	wantParts(t, f.ok("set viewport 900x700").Message, "Kept", "640x480")
	f.ok("visit " + f.site.URL)
	f.ok("click button")
	f.ok("set viewport 900x700")
	f.ok("click button")
	f.site.Expect(t, "640x480", "900x700")
}
