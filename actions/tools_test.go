package actions_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/session/page"
)

// agentAt gives an agent its first page. The fixture that it returns first is the user's.
func agentAt(t *testing.T, html string) (user, agent *fixture, folder string) {
	t.Helper()
	user, folder = blank(t, html, actions.Config{}), t.TempDir()
	agent = user.as(user.x.Agent(folder))
	agent.ok(fmt.Sprintf("browser_visit(url=%q)", user.site.URL))
	return user, agent, folder
}

func TestAURLNamesAnOpenTabOrOpensOne(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, twoButtons)
	wantEqual(t, len(f.x.Session().Tabs()), 1)
	first, other := f.x.Session().Current().Number(), f.site.Page(`<button onclick="log('other')">C</button>`)
	r := f.fails(fmt.Sprintf("browser_click(element_index=0, url=%q)", other), page.InvalidIndex)
	wantEqual(t, r.Page.Elements[0].Name, "C")
	r = f.ok(fmt.Sprintf("browser_click(element_index=1, url=%q)", f.site.URL))
	wantEqual(t, fmt.Sprint(r.Plain), fmt.Sprintf("[tab %d click 1]", first))
	f.ok(fmt.Sprintf("browser_click(element_index=0, citation_id=%d)", first+1))
	f.ok("browser_click(element_index=0)")
	f.site.Expect(t, "b", "other", "other")
	wantEqual(t, len(f.ok("browser_state()").Details), 2)
	f.fails("browser_visit(citation_id=9999)", page.InvalidArgument, "citation_id 9999")
}

func TestAURLGoesOnNamingTheTabThatItRedirectedTo(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<script>history.replaceState(0, '', '/home')</script>`+twoButtons)
	f.ok(fmt.Sprintf("browser_click(element_index=0, url=%q)", f.site.URL))
	f.site.Expect(t, "a")
}

func TestAPageThatFailedToLoadIsTriedAgainInItsTab(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, twoButtons)
	down := httptest.NewServer(nil)
	down.Close()
	for range 2 {
		f.fails(fmt.Sprintf("browser_visit(url=%q)", down.URL), page.NavigationFailed)
	}
	wantEqual(t, len(f.x.Session().Tabs()), 2)
}

func TestAnAgentFollowsTheTabThatItsHoverActionOpens(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<p>Menu</p><a href="/" target=_blank>Help</a>`)
	opened := f.ok(`hover_action(selector="p", secondary_selector="a", action="hover_and_click")`).Page.Tab
	wantEqual(t, f.fails("browser_click(element_index=0)", page.InvalidIndex).Page.Tab, opened)
}

func TestAnAgentRevivesAPageThatHangs(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<button onclick="for (;;);">Spin</button>`)
	r := f.fails("browser_click(element_index=0)", page.Unresponsive)
	revive := fmt.Sprintf("browser_visit(citation_id=%d)", r.Page.Tab)
	wantParts(t, r.Details[0], revive)
	wantEqual(t, len(f.ok(revive).Page.Elements), 1)
}

func TestAnAgentStaysInItsTabWhenTheUserLooksElsewhere(t *testing.T) {
	t.Parallel()
	user, agent, _ := agentAt(t, twoButtons)
	user.ok("tab new")
	agent.ok("browser_click(element_index=1)")
	user.site.Expect(t, "b")
}

func TestACallThatWaitsKeepsTheNumbersThatItWasMadeWith(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<button onclick="this.remove()">Once</button>`+twoButtons)
	overtaken := false
	f.x.Gate(func(context.Context, actions.Request) error {
		if !overtaken {
			overtaken = true
			f.ok("browser_click(element_index=0)")
		}
		return nil
	})
	f.ok("browser_click(element_index=1)")
	f.site.Expect(t, "a")
}

func TestAnAgentAnswersADialogWithNumbersPastTheList(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<button onclick="log(String(prompt('Name?')))">Ask</button>`)
	wantParts(t, f.ok("browser_click(element_index=0)").Details[0], "browser_click(element_index=1)", "browser_input(element_index=2")
	f.fails("browser_click(element_index=0)", page.DialogOpen)
	f.ok("browser_click(element_index=1)")
	f.ok("browser_click(element_index=0)")
	f.ok(`browser_input(element_index=2, content="Ada")`)
	f.site.Expect(t, "null", "Ada")
}

func TestFindSkipsAndScrollGoesBothWays(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, `<p>tea one<p style="margin: 3000px 0">TEA two`)
	wantEqual(t, f.ok("browser_scroll_down(scroll_amount=250)").Message, "Scrolled down 250 px")
	wantEqual(t, f.ok("browser_scroll_up(scroll_amount=900)").Message, "Scrolled up 250 px; the page goes no further")
	wantParts(t, f.ok(`browser_find(keyword="tea", skip=1)`).Message, "match 2 of 2", "TEA two")
	f.fails(`browser_find(keyword="coffee")`, page.NotFound)
}

const hoverMenu = `<style>.m:not(:hover) a {display: none}</style>
	<div class=m>One <a href=# onclick="log('one')">Laptops</a></div><div class=m>Two</div><button onclick="log('after')">After</button>
	<p id=a draggable=true>A</p><p id=b ondragover="event.preventDefault()" ondrop="log('dropped')">B</p>`

func TestHoverActionNamesItsSelectorsAndTakesTheFirstMatch(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, hoverMenu)
	for call, start := range map[string]string{
		`selector="#b"`: "Hovered #b (",
		`selector="#a", secondary_selector="#b", action="drag_and_drop"`: "Dragged #a onto #b",
	} {
		if message := f.ok("hover_action(" + call + ")").Message; !strings.HasPrefix(message, start) {
			t.Errorf("%q does not start with %q", message, start)
		}
	}
	r := f.ok(`hover_action(selector=".m", secondary_selector="a:contains('Laptops')", action="hover_and_click")`)
	wantParts(t, r.Message, "Hovered .m and clicked a:contains('Laptops')", "the first of 2 matches")
	f.site.Expect(t, "dropped", "one")
}

func TestAFailedHoverActionStartsWithError(t *testing.T) {
	t.Parallel()
	_, f, _ := agentAt(t, hoverMenu)
	for call, kind := range map[string]page.ErrorKind{
		`selector="#never", timeout=0`:                                                      page.NotFound,
		`selector="#a", timeout=-1`:                                                         page.InvalidArgument,
		`selector="#a", secondary_selector="b[", action="drag_and_drop"`:                    page.InvalidSelector,
		`selector="#a", secondary_selector="#never", action="hover_and_click", timeout=600`: page.NotFound,
	} {
		wantParts(t, "^"+f.fails("hover_action("+call+")", kind).Message, "^Error")
	}
}

func TestHoverActionDoesNotRenumberAnAgentsList(t *testing.T) {
	t.Parallel()
	user, agent, _ := agentAt(t, hoverMenu)
	after := user.ok("list").Page.Number(user.ok("wait text=After").Targets[0])
	agent.ok(`hover_action(selector=".m")`)
	agent.ok(fmt.Sprintf("browser_click(element_index=%d)", after.Index))
	user.site.Expect(t, "after")
}

func TestAnAgentStaysOnTheWeb(t *testing.T) {
	_, f, folder := agentAt(t, twoButtons)
	file := filepath.Join(folder, "private.html")
	if err := os.WriteFile(file, []byte("<title>Private</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for _, url := range []string{
		"file://" + file, " FILE:" + file, file, "private.html", "./missing", "view-source:" + f.site.URL,
		"chrome://version", "about:version", "devtools://devtools", "javascript:log('ran')", "blob:" + f.site.URL,
	} {
		f.fails(fmt.Sprintf("browser_visit(url=%q)", url), page.Forbidden)
		f.fails(fmt.Sprintf(`browser_find(keyword="Private", url=%q)`, url), page.Forbidden)
	}
	wantEqual(t, len(f.x.Session().Tabs()), 1)
}

func TestAnAgentCannotUseAFileThatTheUserOpened(t *testing.T) {
	t.Parallel()
	user, agent, folder := agentAt(t, twoButtons)
	file := filepath.Join(folder, "private.html")
	if err := os.WriteFile(file, []byte("<title>private</title><p>private</p><button>private</button><script>console.error('private')</script>"), 0o600); err != nil {
		t.Fatal(err)
	}
	tab := user.ok("visit " + file).Page.Tab
	for _, r := range []*actions.Result{
		agent.ok("browser_state()"),
		agent.fails(fmt.Sprintf("browser_visit(citation_id=%d)", tab), page.Forbidden),
		agent.fails("browser_screenshot()", page.Forbidden),
		agent.fails(`hover_action(selector="button")`, page.Forbidden),
	} {
		if shown := string(r.AppendJSON(nil)); strings.Contains(shown, "private") || r.Image != nil {
			t.Errorf("the agent saw %s", shown)
		}
	}
	trusting := actions.NewExecutor(user.x.Session(), actions.Config{AgentFiles: true})
	wantEqual(t, user.as(trusting.Agent(folder)).ok(fmt.Sprintf("browser_visit(url=%q)", file)).Page.Title, "private")
}

func TestAnAgentWritesOnlyInsideItsFolder(t *testing.T) {
	t.Parallel()
	_, f, folder := agentAt(t, twoButtons)
	outside := t.TempDir()
	if err := errors.Join(os.Symlink(outside, filepath.Join(folder, "door")), os.Symlink(outside+"/new.png", filepath.Join(folder, "link.png"))); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{outside + "/a.png", "../" + filepath.Base(outside) + "/a.png", "door/a.png", "door/deep/a.png", "link.png"} {
		f.fails(fmt.Sprintf("browser_screenshot(download_screenshot_path=%q)", path), page.Forbidden, "download_screenshot_path")
	}
	written, _ := os.ReadDir(outside)
	wantEqual(t, len(written), 0)
	f.ok(`browser_screenshot(download_screenshot_path="shots/a.png")`)
	f.ok(fmt.Sprintf("browser_screenshot(download_screenshot_path=%q)", folder+"/shots/b.png"))
	written, _ = os.ReadDir(folder + "/shots")
	wantEqual(t, len(written), 2)
}

func TestAnAgentHasNeitherVerbsNorSecrets(t *testing.T) {
	t.Setenv("DOWSER_SECRET_PIN", "4711")
	_, f, _ := agentAt(t, "<input>")
	f.fails("list", page.Forbidden)
	f.fails("browser_input(element_index=0, content=$PIN)", page.Forbidden)
	r := f.user.DoCall(t.Context(), "browser_input", []byte(`{"element_index": 0, "content": "$PIN"}`))
	wantEqual(t, r.Page.Elements[0].Value, "$PIN")
	wantEqual(t, f.x.Scrub("4711"), "4711")
}

func TestEachHoverActionReportsOnlyItsOwnChanges(t *testing.T) {
	t.Parallel()
	_, agent, _ := agentAt(t, `<button id=a onmouseenter="out.textContent = 'Hello'">A</button><button id=b>B</button><p id=out></p>`)
	wantEqual(t, agent.ok(`hover_action(selector="#a")`).Summary(), `new text "Hello"`)
	wantEqual(t, agent.ok(`hover_action(selector="#b")`).Summary(), "nothing changed")
}

func TestAnAgentIsNotAdvisedToUseSteps(t *testing.T) {
	t.Parallel()
	_, agent, _ := agentAt(t, `<button>Pay</button><div id=veil style="position: fixed; inset: 0"></div>`)
	wantEqual(t, agent.fails("browser_click(element_index=0)", page.Intercepted).Error.Message,
		`[0] button "Pay" is covered by div#veil; close or move that first`)
	wantEqual(t, agent.fails(`hover_action(selector="#gone", timeout=0)`, page.NotFound).Error.Message, "nothing matches #gone")
}

func TestDigitsWithoutQuotesAreTypedAsText(t *testing.T) {
	t.Parallel()
	_, agent, _ := agentAt(t, `<input aria-label=Amount>`)
	wantEqual(t, agent.ok("browser_input(element_index=0, content=1200000)").Page.Elements[0].Value, "1200000")
}

func TestAGateIsToldWhatTheAgentsNumberMeans(t *testing.T) {
	t.Parallel()
	_, agent, _ := agentAt(t, `<button>Keep</button><button>Delete</button>`)
	agent.x.Gate(func(_ context.Context, request actions.Request) error { return fmt.Errorf("not %v", request.Element) })
	agent.fails("browser_click(element_index=1)", page.Forbidden, `not [1] button "Delete"`)
	agent.fails("browser_click(element_index=2)", page.Forbidden, "not <nil>")
}
