package actions_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

const twoButtons = `<button onclick="log('a')">A</button><button onclick="log('b')">B</button>`

func titled(title string) string { return "<script>document.title = '" + title + "'</script>" }

func TestAResultSaysWhatWasHitAndWhatChanged(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="document.body.insertAdjacentHTML('beforeend', '<p>Saved</p><a href=#>Undo</a>'); console.error('oops')">Save</button>`)
	r := f.ok("click  0")
	wantEqual(t, r.Step, "click  0")
	wantEqual(t, r.Message, `Clicked [0] button "Save"`)
	wantParts(t, strings.Join(r.Notices(), "\n"), `+1 −0, new text "Saved`, "console error: oops")
	wantEqual(t, f.ok("hover 1").Summary(), "nothing changed")
}

func TestANumberOutsideTheListSaysTheRange(t *testing.T) {
	t.Parallel()
	f := open(t, twoButtons)
	for _, index := range []string{"2", "-1", "99999999999999999999"} {
		wantEqual(t, len(f.fails("click "+index, page.InvalidIndex, "0 to 1").Page.Elements), 2)
	}
}

func TestANumberMeansWhatThisActorWasShown(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="this.before(Object.assign(document.createElement('button'), {textContent: 'New'}))">Add</button>`+twoButtons)
	other := f.as(f.x.User())
	other.fails("click 1", page.InvalidIndex, "not been listed")
	f.ok("click 0")
	other.ok("click 1")
	other.ok("click 3")
	f.site.Expect(t, "a", "b")
}

func TestANumberWhoseElementLeftIsStale(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="this.remove()">Once</button>`+twoButtons)
	f.as(f.x.User()).ok("click text=Once")
	f.fails("click 0", page.Stale, "Once")
	f.ok("click 1")
	f.site.Expect(t, "b")
}

func TestListAllNumbersTextForThatOneList(t *testing.T) {
	t.Parallel()
	f := open(t, `<p onmouseenter="log('over')">Words</p><button>A</button>`)
	all := f.ok("list all").Page.Elements
	at := slices.IndexFunc(all, func(e page.Element) bool { return e.Name == "Words" })
	wantEqual(t, len(f.ok(fmt.Sprint("hover ", at)).Page.Elements), len(f.ok("list").Page.Elements))
	f.site.Expect(t, "over")
}

func TestFailuresNumberTheElementsThatTheyName(t *testing.T) {
	t.Parallel()
	f := open(t, `<button>Pay</button><p><button>Twin</button><button>Twin</button></p>
		<button style="position: fixed; left: 0; top: 0; width: 200px; height: 40px">Offer</button>`)
	f.fails("click 0", page.Intercepted, `[0] button "Pay"`, `[3] button "Offer"`)
	f.fails("click text=Twin", page.Ambiguous, `[1] button "Twin`, `[2] button "Twin`)
	wantParts(t, f.ok("click --force 0").Message, "Offer")
}

func TestASuccessSaysWhatWouldStopAnotherTool(t *testing.T) {
	t.Parallel()
	f := open(t, `<iframe srcdoc="<button id=pay>Pay</button>"></iframe>`)
	r := f.ok("click #pay")
	wantParts(t, strings.Join(r.Details, ""), "Playwright", "frame")
	wantParts(t, string(r.AppendJSON(nil)), `"caveats":["`)
}

func TestEachVerbReachesThePage(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tea.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const dragging = `<h1 id=a draggable=true>A</h1><p id=b style="height: 90px" ondragover="event.preventDefault()"
		ondrop="event.preventDefault(); log(['top', 'middle', 'bottom'][Math.floor(event.offsetY / 30)])">B</p>`
	for _, c := range []struct{ step, html, logged string }{
		{"double-click 0", `<button ondblclick="log('twice')">A</button>`, "twice"},
		{"right-click 0", `<button oncontextmenu="log('right'); return false">A</button>`, "right"},
		{"hover-click #m text=Item", `<style>#m:not(:hover) a {display: none}</style><div id=m>Menu <a href=# onclick="log('item')">Item</a></div>`, "item"},
		{"drag #a #b", dragging, "middle"},
		{"drag #a before #b", dragging, "top"},
		{"drag #a after #b", dragging, "bottom"},
		{"drag #a by 40 0", `<p id=a onpointerdown="x = event.clientX" onpointerup="log(String(Math.round(event.clientX - x)))">A</p>`, "40"},
		{`type 0 "new"`, `<input value=old oninput="value == 'new' && log(value)">`, "new"},
		{"press ctrl+k", `<body onkeydown="event.key == 'k' && log('ctrl ' + event.ctrlKey)">`, "ctrl true"},
		{"select 0 Green tea", `<select onchange="log(value)"><option>Black<option>Green tea</select>`, "Green tea"},
		{"upload 0 " + file, `<input type=file onchange="log(files[0].name)">`, "tea.txt"},
		{"scroll down 300", `<body style="height: 9000px" onscroll="scrollY == 300 && log('there')">`, "there"},
		{"scroll #end", `<body onscroll="onscroll = null; log('moved')"><p id=end style="margin-top: 5000px">End`, "moved"},
		{"find the end", `<body onscroll="onscroll = null; log('moved')"><p style="margin-top: 5000px">The End`, "moved"},
	} {
		t.Run(strings.Fields(c.step)[0], func(t *testing.T) {
			f := open(t, c.html)
			f.ok(c.step)
			f.site.Expect(t, c.logged)
		})
	}
}

func TestHistoryAndTabs(t *testing.T) {
	t.Parallel()
	f := open(t, titled("One"))
	first := f.ok("visit " + f.site.Page(titled("Two"))).Page.Tab
	wantEqual(t, f.ok("back").Page.Title, "One")
	wantEqual(t, f.ok("forward").Page.Title, "Two")
	wantEqual(t, f.ok("reload").Page.Title, "Two")
	second := f.ok("tab new").Page.Tab
	wantEqual(t, f.ok(fmt.Sprint("tab ", first)).Page.Title, "Two")
	f.ok(fmt.Sprint("tab ", second))
	wantEqual(t, f.ok("tab close").Page.Tab, first)
}

func TestADialogComesBackInTheResultAndKeepsTheNumbers(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="log(prompt('Name?', 'Ada'))">Ask</button>`)
	wantEqual(t, f.ok("click 0").Page.Dialog.Message, "Name?")
	f.fails("click 0", page.DialogOpen)
	f.fails("click 7", page.DialogOpen)
	f.ok("dialog accept")
	f.ok("click 0")
	f.ok("dialog accept Grace Hopper")
	f.site.Expect(t, "Ada", "Grace Hopper")
}

func TestAScreenshotReplacesOnlyAPicture(t *testing.T) {
	f := open(t, twoButtons)
	t.Chdir(t.TempDir())
	f.ok("screenshot shots/a.png")
	image := f.ok("screenshot shots/a.png").Image
	saved, _ := os.ReadFile("shots/a.png")
	wantEqual(t, len(image) > 0 && slices.Equal(saved, image), true)
	if err := os.WriteFile("notes.txt", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	f.fails("screenshot notes.txt", page.InvalidArgument, "no PNG")
}

func TestBaseURLMovesOnlyTheFirstSite(t *testing.T) {
	t.Parallel()
	staging := sessiontest.Serve(t, "")
	origin, path := actions.SplitOrigin(staging.Page(titled("Staging")))
	f := blank(t, titled("Other"), actions.Config{BaseURL: origin})
	wantEqual(t, f.ok("visit http://localhost:1"+path).Page.Title, "Staging")
	f.ok("expect url http://localhost:1" + path)
	wantEqual(t, f.ok("visit "+f.site.URL).Page.Title, "Other")
	wantEqual(t, f.ok("visit "+path).Page.Title, "Staging")
}

func TestPlaygroundAddressesKeepTheirForm(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, "")
	origin, path := actions.SplitOrigin(site.Page(titled("Shop")))
	f := blank(t, "", actions.Config{Playground: func() (string, error) { return origin, nil }})
	r := f.ok("visit playground:" + path)
	wantEqual(t, r.Page.Title, "Shop")
	wantEqual(t, f.x.ShortURL(r.Page.URL), "playground:"+path)
}

func TestHooksSeeATargetBeforeItIsActedOn(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="this.remove()">Once</button>`)
	var seen []string
	f.x.OnStart(func(_ context.Context, r actions.Request) { seen = append(seen, "start "+r.Step) })
	f.x.OnTarget(func(ctx context.Context, aim actions.Aim) {
		detail, err := aim.Tab.Reader.Detail(ctx, aim.Element)
		seen = append(seen, fmt.Sprint("aim ", detail.Tag, " ", err))
	})
	f.x.OnResult(func(_ context.Context, r *actions.Result) { seen = append(seen, r.Message) })
	f.ok("click 0")
	wantEqual(t, strings.Join(seen, "|"), `start click 0|aim button <nil>|Clicked [0] button "Once"`)
}

func TestACancelledStepStillReturnsThePage(t *testing.T) {
	t.Parallel()
	f := open(t, twoButtons)
	ctx, cancel := context.WithCancel(t.Context())
	f.x.OnStart(func(context.Context, actions.Request) { cancel() })
	r := f.user.Do(ctx, actions.Step{Args: &actions.Wait{Target: actions.Selector("#never")}})
	wantEqual(t, r.Error.Kind, page.Cancelled)
	wantEqual(t, len(r.Page.Elements), 2)
}

func TestAStepBuiltWronglyIsRefused(t *testing.T) {
	t.Parallel()
	f := open(t, twoButtons)
	for _, step := range []actions.Step{{}, {Args: &actions.Select{}}, {Args: &actions.Expect{Check: actions.ModeValue}}, {Args: &actions.Set{Setting: "mood"}}} {
		wantEqual(t, f.user.Do(t.Context(), step).Error.Kind, page.InvalidStep)
	}
}

func TestAGateHoldsAnAgentWhileTheUserActs(t *testing.T) {
	t.Parallel()
	f := open(t, twoButtons)
	agent := f.as(f.x.Agent(t.TempDir()))
	agent.ok("browser_state()")
	verdicts := []error{errors.New("the user refused"), nil}
	f.x.Gate(func(context.Context, actions.Request) error {
		f.ok("click 1")
		verdict := verdicts[0]
		verdicts = verdicts[1:]
		return verdict
	})
	agent.fails("browser_click(element_index=0)", page.Forbidden, "the user refused")
	agent.ok("browser_click(element_index=0)")
	f.site.Expect(t, "b", "b", "a")
}

func TestAnObstacleThatGoesAwayIsNoCaveat(t *testing.T) {
	t.Parallel()
	f := open(t, `<button id=go disabled>Go</button><script>new EventSource('/poke').onmessage = () => go.disabled = false</script>`)
	f.x.OnTarget(func(context.Context, actions.Aim) { f.site.Poke() })
	wantEqual(t, len(f.ok("click #go").Details), 0)
}

func TestTextThatComesWithARouteChangeIsSaid(t *testing.T) {
	t.Parallel()
	f := open(t, `<a href="#done" onclick="out.textContent = 'Saved'">Save</a><p id=out></p>`)
	wantParts(t, f.ok("click 0").Summary(), "#done", `new text "Saved"`)
}

func TestAVisitThatThePageHoldsBackDoesNotClaimToHaveLeft(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="onbeforeunload = e => e.preventDefault()">Edit</button>`)
	f.ok("click 0")
	wantEqual(t, f.ok("visit "+f.site.Page("Other")).Message, "The page asks first whether to leave it")
	wantEqual(t, f.ok("dialog dismiss").Page.URL, f.site.URL)
}
