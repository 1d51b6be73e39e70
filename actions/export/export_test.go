package export_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions"
	"dowser/actions/export"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(script string) []actions.Step {
	return must(actions.ParseScript("test", strings.NewReader(script)))
}

func sample(name string) []actions.Step {
	return must(actions.ParseFile("testdata/" + name + ".dowser"))
}

func TestASimpleScriptReadsAsIfWrittenByHand(t *testing.T) {
	t.Parallel()
	steps := parse("visit shop.test/login\n# Sign in.\ntype #password $PASSWORD\nclick getByTestId('go')\nexpect visible //h1")
	for framework, want := range map[string]string{
		"playwright": `import { expect, test, type JSHandle, type Locator, type Page, type Request } from '@playwright/test';

test.use({
  baseURL: process.env.DOWSER_BASE_URL ?? 'http://shop.test',
  viewport: { width: 1280, height: 720 },
});

test('sign-in', async ({ page }) => {
  const settle = watchRequests(page);
  await page.goto('/login');

  // Sign in.
  await enter(page.locator('#password'), env('DOWSER_SECRET_PASSWORD'));
  await settle(500);
  await page.getByTestId('go').click();
  await expect(page.locator('//h1')).toBeVisible();
});
`,
		"rod": `	page.Timeout(timeout).MustNavigate(baseURL + "/login").MustWaitLoad()

	// Sign in.
	fill(find(page, by{"css": "#password"}), env("DOWSER_SECRET_PASSWORD"))
`,
		"seleniumbase": `class RecordedTest(BaseCase):
    def test_sign_in(self) -> None:
        self.set_viewport(1280, 720)
        self.open(BASE_URL + "/login")

        # Sign in.
        self.enter(["#password"], os.environ["DOWSER_SECRET_PASSWORD"])
        self.settle(0.5)
        self.click_on([{"attribute": "data-testid", "is": "go"}])
        self.locate([{"xpath": "//h1"}])
`,
	} {
		got := must(export.Test(framework, steps, export.Options{Name: "tests/sign-in.dowser"}))
		if !strings.Contains(got, want) || strings.Contains(got, "dragstart") {
			t.Errorf("%s:\n%s", framework, got)
		}
	}
}

func TestWhatCannotBeExportedIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ framework, step, want string }{
		{"playwright", "click 3", "--record"},
		{"rod", `browser_click(element_index=1)`, "agent's tool"},
		{"playwright", "tab close", "write `tab 2`"},
		{"playwright", "visit playground:/shop", "first site"},
		{"playwright", "press NoSuchKey", "NoSuchKey"},
		{"rod", "press é", "US keyboard"},
		{"rod", "save-state s.json", "--state"},
		{"seleniumbase", "reload\nauth ada secret", "HTTP authentication"},
		{"seleniumbase", "press ContextMenu", "no ContextMenu key"},
		{"rod", "set viewport wide", "a width and a height"},
		{"seleniumbase", "drag #a frameLocator('#f').locator('#b')", "one frame to another"},
	} {
		_, err := export.Test(c.framework, parse("visit shop.test\n\n"+c.step), export.Options{Name: "a.dowser"})
		if err == nil || !strings.HasPrefix(err.Error(), "a.dowser:3: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %q: %v", c.framework, c.step, err)
		}
	}
}

func TestTheViewportThatTheUserChoseOverrulesOnlyTheFirstSize(t *testing.T) {
	t.Parallel()
	steps := parse("set viewport 800x600\nvisit shop.test\nset viewport 400x500\ntab new")
	for chosen, first := range map[bool]string{false: "width: 800", true: "width: 900"} {
		got := must(export.Test("playwright", steps, export.Options{Width: 900, Height: 700, KeepViewport: chosen}))
		if !strings.Contains(got, "viewport: { "+first) || strings.Count(got, "setViewportSize({ width: 400, height: 500 })") != 2 {
			t.Errorf("got:\n%s", got)
		}
	}
}

// A verb that is added to the table must be added to a sample, where every framework meets it.
func TestTheSamplesUseEveryVerbAndKeyword(t *testing.T) {
	t.Parallel()
	used := map[string]bool{}
	for _, step := range slices.Concat(sample("tour"), sample("dialects"), sample("widgets"), sample("private"), parse(rest)) {
		used[step.Verb().Name], used[step.Verb().Name+" "+step.Keyword()] = true, true
	}
	for _, verb := range actions.Verbs() {
		for _, param := range slices.Concat(verb.Forms...) {
			for _, mode := range param.Choices {
				if !verb.Tool && !used[verb.Name+" "+mode] {
					t.Errorf("no sample has %s %s", verb.Name, mode)
				}
			}
		}
		if !verb.Tool && !used[verb.Name] {
			t.Errorf("no sample has %s", verb.Name)
		}
	}
	if got := must(export.Test("playwright", parse(rest), export.Options{})); !strings.Contains(got, "wheel(0, -576)") ||
		!strings.Contains(got, "storageState({ path: 's.json' })") || !strings.Contains(got, "// bug: it leaks") {
		t.Errorf("got:\n%s", got)
	}
}

// rest are the steps that no page can tell apart from others.
const rest = "list all\nmatch a\nselectors 1\nscroll up\nsave-state s.json\nbug it leaks"

// eachStepAlone exports the samples' steps one by one, so that no other step brings in a helper that one needs.
func eachStepAlone(framework string) (sources []string) {
	for _, step := range slices.Concat(sample("tour"), sample("dialects"), sample("widgets"), parse("double-click text=a\nright-click text=a")) {
		// Some, such as a dialog's answer, are refused without the step before.
		if source, err := export.Test(framework, []actions.Step{step}, export.Options{BaseURL: "http://shop.test"}); err == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

func TestARodExportDefinesAllThatItCalls(t *testing.T) {
	t.Parallel()
	for _, source := range eachStepAlone("rod") {
		files := token.NewFileSet()
		// With no importer, only what the program itself should define can be undefined.
		checker := types.Config{Error: func(err error) {
			if strings.Contains(err.Error(), "undefined") {
				t.Errorf("%v in\n%.800s", err, source)
			}
		}}
		_, _ = checker.Check("main", files, []*ast.File{must(parser.ParseFile(files, "", source, 0))}, nil)
	}
}

// SeleniumBase is not installed for the tests. These are the methods, with the
// most arguments that exports give them, as its API reference has them.
func TestSeleniumBaseExportsParseAndCallOnlyItsMethods(t *testing.T) {
	t.Parallel()
	const check = `
import ast, builtins, sys
for path in sys.argv[1:]:
    api = dict(open=1, is_chromium=0, execute_script=4, set_window_size=2, open_new_tab=0, switch_to_tab=1, switch_to_newest_tab=0,
        save_screenshot=1, assertGreaterEqual=3, assert_url=1, assert_url_contains=1, accept_alert=0, dismiss_alert=0, switch_to_alert=0)
    nodes = list(ast.walk(ast.parse(open(path, "rb").read())))
    api.update({n.name: 99 for n in nodes if isinstance(n, ast.FunctionDef)})
    names = {*api, *dir(builtins), "__file__", *(n.arg for n in nodes if isinstance(n, ast.arg)), *(n.name for n in nodes if isinstance(n, ast.alias)),
        *(n.name for n in nodes if isinstance(n, ast.ExceptHandler)), *(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))}
    for n in nodes:
        assert not isinstance(n, ast.Name) or n.id in names, n.id
        if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute) and getattr(n.func.value, "id", "") == "self":
            assert len(n.args) <= api[n.func.attr], ast.unparse(n)
`
	sources := eachStepAlone("seleniumbase")
	for _, name := range []string{"tour", "dialects", "widgets"} {
		sources = append(sources, must(export.Test("seleniumbase", sample(name), export.Options{BaseURL: "http://shop.test"})))
	}
	args, dir := []string{"-c", check}, t.TempDir()
	for i, source := range sources {
		args = append(args, write(t, dir, fmt.Sprint(i, ".py"), source))
	}
	if out, err := here().run(t, "python3", args...); err != nil {
		t.Error(out)
	}
}

// awkward returns seeded strings, and a script that has each as a text, a selector's name, a comment and a note.
func awkward() (texts []string, steps []actions.Step) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		`"`, `'`, `"""`, "`", `\`, "${a}", "{b}", "%s", "*/", "//", "#", "\n", "\r", "\x00", "\u2028", "\uFEFF", "\u202e", "😀", "+build x", `\N`, "</script>",
	}))
	for seed := range 300 {
		text := strings.Join(rapid.SliceOfN(piece, 1, 5).Example(seed), "")
		name := string(must(json.Marshal("n" + text + "n")))
		texts = append(texts, text+".")
		steps = append(steps,
			actions.Step{Args: &actions.Note{Text: actions.Text{Value: text}}, Comments: []string{text}},
			actions.Step{Args: &actions.Type{
				Text:   actions.Text{Value: text + "."},
				Target: actions.Selector("getByRole('textbox', { name: " + name + " }).filter({ hasText: " + name + " })"),
			}})
	}
	return texts, steps
}

// Each language's own parser reads the export, and must find the texts as they were given.
func TestAnyTextStaysText(t *testing.T) {
	t.Parallel()
	texts, steps := awkward()
	fromJSON := func(t *testing.T, out string, err error) (typed []string) {
		t.Helper()
		if err != nil || json.Unmarshal([]byte(out), &typed) != nil {
			t.Fatal(err, out)
		}
		return typed
	}
	for framework, typedIn := range map[string]func(t *testing.T, source string) []string{
		"playwright": func(t *testing.T, source string) []string {
			const stub = `const typed = [], page = new Proxy({}, {get: () => () => page}), enter = (_, text) => typed.push(text), watchRequests = () => () => {};
				const test = (_, body) => body({page}).then(() => console.log(JSON.stringify(typed))); test.use = test.setTimeout = () => {};`
			source = source[:strings.LastIndex(source, "\n});\n")] + "\n});" // the helpers are TypeScript
			out, err := here().run(t, "node", write(t, t.TempDir(), "test.js", regexp.MustCompile(`^import.*`).ReplaceAllLiteralString(source, stub)))
			return fromJSON(t, out, err)
		},
		"seleniumbase": func(t *testing.T, source string) []string {
			const list = `import ast, json, pathlib, sys
test = next(n for n in ast.parse(pathlib.Path(sys.argv[1]).read_bytes()).body if isinstance(n, ast.ClassDef)).body[0]
print(json.dumps([line.value.args[1].value for line in test.body if line.value.func.attr == 'enter']))`
			out, err := here().run(t, "python3", "-W", "error", "-c", list, write(t, t.TempDir(), "test.py", source))
			return fromJSON(t, out, err)
		},
		"rod": func(t *testing.T, source string) (typed []string) {
			if strings.Contains(source, "go:build") {
				t.Error("a comment became a build constraint")
			}
			for node := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), "", source, 0))) {
				if call, ok := node.(*ast.CallExpr); ok && fmt.Sprint(call.Fun) == "fill" {
					typed = append(typed, must(strconv.Unquote(call.Args[1].(*ast.BasicLit).Value)))
				}
			}
			return typed
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			if typed := typedIn(t, must(export.Test(framework, steps, export.Options{Name: texts[0]}))); !slices.Equal(typed, texts) {
				t.Errorf("typed %q\nwant %q", typed, texts)
			}
		})
	}
}

// BenchmarkExport parses and exports a script of about 1,000 steps.
func BenchmarkExport(b *testing.B) {
	var script strings.Builder
	for steps := 0; steps < 1000; {
		for _, step := range sample("tour") {
			script.WriteString(step.String() + "\n")
			steps++
		}
	}
	for _, framework := range export.Frameworks() {
		b.Run(framework, func(b *testing.B) {
			for b.Loop() {
				must(export.Test(framework, parse(script.String()), export.Options{}))
			}
		})
	}
}
