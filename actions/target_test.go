package actions_test

import (
	"context"
	"errors"
	"testing"

	"dowser/actions"
	"dowser/session/page"
)

func TestANumberFromATabThatClosedItselfIsStale(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"click 0", "browser_click(element_index=0)"} {
		f := open(t, `<button onclick="log('deleted')">Delete</button><button onclick="log('kept')">Keep</button>
			<button onclick="window.open('').document.write('<button onclick=window.close()>OK</button>')">Open</button>`)
		opener := f.ok("click 2").Tab
		f.as(f.x.User()).ok("click text=OK")
		wantEqual(t, f.fails(step, page.Stale, "taken its place").Page.Tab, opener)
		f.ok("click 1")
		f.site.Expect(t, "kept")
	}
}

func TestTheClickAfterAHoverPrefersTheHoveredRow(t *testing.T) {
	t.Parallel()
	f := open(t, `<style>.card button { opacity: 0 } .card:hover button { opacity: 1 }</style>
		<div class=card><b>Mug</b> <button onclick="log('mug')">Edit</button></div>
		<div class=card><b id=pot>Pot</b> <button onclick="log('pot')">Edit</button></div>
		<div class=card><b>Lid</b> <i>sold</i></div>`)
	f.ok("hover-click text=Pot text=Edit")
	f.ok(`hover_action(selector="#pot", secondary_selector="button", action="hover_and_click")`)
	f.fails("hover-click text=Lid text=Edit", page.Ambiguous)
	f.site.Expect(t, "pot", "pot")
}

func TestASelectorIsTriedAgainIfItsMatchIsReplaced(t *testing.T) {
	t.Parallel()
	f := open(t, `<p style="height: 2000px"></p><button onclick="log('pressed')">Stay</button>`)
	replaced := false
	f.x.OnTarget(func(ctx context.Context, aim actions.Aim) {
		if !replaced {
			replaced = true
			if err := errors.Join(aim.Tab.Visit(ctx, f.site.URL+"?again"), settle(ctx, f.x)); err != nil {
				t.Error(err)
			}
		}
	})
	wantEqual(t, len(f.ok("click text=Stay").Targets), 1)
	f.site.Expect(t, "pressed")
}

func settle(ctx context.Context, x *actions.Executor) error {
	_, err := x.Session().Settle(ctx)
	return err
}
