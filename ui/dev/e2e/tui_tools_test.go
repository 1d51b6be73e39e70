package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dowser/session/sessiontest"
)

func TestTUILabExplainsASelectorAndActsOnAMatch(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<body onclick="log(event.target.id)"><div hidden><button id=a>Save</button></div>
		<button id=b>Save</button><button id=c>Save as</button>`)
	u.types("sbutton[").sees("invalid_selector")
	u.types(ctrlU+`text="save"`).sees("Nothing matches", "Near misses", "case")
	u.types(ctrlU+"button").sees("css · 3 matches, 1 hidden", "✗ hidden", "▸ 0 button Save", "Playwright:")
	u.types(down + enter).sees("s edit")
	u.types("c").sees(`Clicked [1] button "Save as"`)
	u.types(esc).sees("Elements 2", "▸ 1 button Save as")
	u.types("s#b" + enter + "c")
	site.Expect(t, "c", "b")
}

func TestTUILabTriesBothSelectorsOfAPastedCall(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, menuPage)
	u.types("s" + paste(`hover_action(selector="text=Products", secondary_selector="a:contains('Tea')", action="hover_and_click")`))
	u.sees("0 button Products", "a click reaches it").types("\t\t").sees("link Tea", "✗", "hover")
}

func TestTUIAttachesToAnotherToolsBrowserAndLeavesItRunning(t *testing.T) {
	t.Parallel()
	site, port := sessiontest.Serve(t, threeButtons), freePort(t)
	playwright := start(t, "node", "testdata/playwright.mjs", sessiontest.Browser(t), port, site.URL)
	drive := func(name string) {
		fmt.Fprintln(playwright.in, name)
		playwright.line()
	}
	drive("A")
	u := launch(t, flags("--attach", "http://127.0.0.1:"+port)).sees("▸ 0 button A")
	u.types("1c").sees("Clicked")
	drive("C")
	u.sees(`By hand, a gap in the journal:`, `button "C"`).types("q").endsWith(0)
	drive("A")
	site.Expect(t, "A", "B", "C", "A")
	playwright.in.Close()
	if err := playwright.Wait(); err != nil {
		t.Error(err)
	}
}

func TestTUILetsTheUserHoldAnAgentsCalls(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons, flags("--agent"))
	cmd, _ := command(t, "dowser", "mcp", "--join")
	homeAt(u.home)(cmd)
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	call := func(tool string, arguments map[string]any) <-chan bool {
		failed := make(chan bool, 1)
		go func() {
			result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
			failed <- err != nil || result.IsError
		}()
		return failed
	}
	<-call("browser_visit", map[string]any{"url": site.URL})
	<-call("browser_click", map[string]any{"element_index": 0})
	u.sees("agent: browser_click(element_index=0)", "0 button A ◆ agent")

	u.types("P").sees("The agent is paused")
	failed := call("browser_click", map[string]any{"element_index": 1})
	u.sees("1 call waits", "browser_click(element_index=1)", `that is [1] button "B"`, "B ◆ agent asks").types("D")
	if !<-failed {
		t.Error("the agent was not told of the refusal")
	}
	failed = call("browser_click", map[string]any{"element_index": 1})
	u.sees("1 call waits").types("2c").sees(`Clicked [2] button "C"`).types("A")
	if <-failed {
		t.Error("the call that was let through failed")
	}
	site.Expect(t, "A", "C", "B")
}

func TestTUIFlagsAProblemAndTheLogExplainsIt(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, `<button onclick="fetch('/slow?ms=1').then(() => { this.after('Oops'); missing() })">Go</button>`)
	u.types("0c").sees("missing is not defined", "1 problem")
	u.types("l").sees("Log", `(1 problem) Clicked [0] button "Go"`, "not + text")
	u.types(enter).sees("+ text Oops", "GET", "/slow?ms=1 200", "missing is not defined")
}

func TestTUIFlagsAProblemThatNoStepCaused(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons+onPoke(`console.error('out of tea')`))
	site.Poke()
	u.sees("out of tea", "1 problem").types("l").sees("since the last step")
}

func TestTUILeavesAScriptThatReplaysAndAReport(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<label><input type=checkbox onclick="log('ticked')">Gift wrap</label>`)
	u.types("0ce").sees("is checked").types(enter).sees("✓", "not Expect ")
	u.types("BWrap is free" + enter).sees("Bug added")
	u.types("wgift.dowser"+enter).sees("Wrote", "gift.dowser")
	u.types("R~/gift.md" + enter).sees("Wrote ~/gift.md")
	u.types("q").endsWith(0)
	for file, want := range map[string]string{"gift.dowser": "expect checked getByRole('checkbox'", "gift.md": "Wrap is free"} {
		if text, err := os.ReadFile(filepath.Join(u.home, file)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s: %v\n%s", file, want, err, text)
		}
	}
	start(t, "dowser", "run", filepath.Join(u.home, "gift.dowser")).endsWith(0)
	site.Expect(t, "ticked", "ticked")
}

func TestTUIShowsThePageBesideTheListOrOnTheWholeScreen(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, `<h1>Corner shop</h1><button>日本茶</button>`)
	u.sees("not Corner shop").resize(160, 45).sees("╭ Page", "Corner shop", "╭ Element 0", "╭ Log")
	u.types("v").sees("not Elements", "Corner shop", "日本茶")
	u.types("0c").sees("Clicked")
	u.resize(20, 5).sees("Too small")
	u.resize(80, 24).types(esc).sees("Elements 1")
}

func TestPlayStepsThroughAScript(t *testing.T) {
	t.Parallel()
	site, script := sessiontest.Serve(t, threeButtons), filepath.Join(t.TempDir(), "tour.dowser")
	steps := "# Open the page.\nvisit " + site.URL + "\n# Now press A.\nclick text=A\nclick #gone\nclick text=C\n"
	if err := os.WriteFile(script, []byte(steps), 0o600); err != nil {
		t.Fatal(err)
	}
	u := launch(t, flags("play", "--timeout", "300ms", script)).sees("step 1 of 4", "Open the page.")
	u.types(" ").sees("step 2 of 4", "Now press A.", "next click text=A")
	u.types(" ").sees("step 3 of 4", "▸ 0 button A", "move › press › settle")
	u.types("1c ").sees("not_found", "again click #gone")
	u.types("- ").sees("The end")
	site.Expect(t, "A", "B", "C")
	u.types("\x12").sees("step 2 of 4")
}

func TestPlayOffersTheLessons(t *testing.T) {
	t.Parallel()
	u := launch(t, flags("play")).sees("Clicks and forms", "Hover menus and drags", "Why clicks fail")
	u.types("drags"+enter+" ").sees("step 2 of", "Visited playground:/shop")
}

func TestEachLessonPlaysToItsEndAtASetPace(t *testing.T) {
	t.Parallel()
	for lesson, failures := range map[string]int{"clicks": 0, "drags": 0, "failures": 5} {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel() // most of the time goes to the pointer's glide
			u := launch(t, flags("play", lesson, "--pace", "1ms")).sees("The end")
			u.resize(80, 45).types("l").sees("╭ Log", "✓ Visited", "esc close")
			if screen, _ := u.text(); strings.Count(screen, "✗") != failures {
				t.Errorf("want %d failures: %s", failures, screen)
			}
		})
	}
}

func TestPlayBreaksOffWhenTheUserChoosesAnElement(t *testing.T) {
	t.Parallel()
	u := launch(t, flags("play", "clicks", "--pace", "1h")).sees("step 2 of", "= break off")
	u.types("3").sees("▸ 3 link", "space next step")
}
