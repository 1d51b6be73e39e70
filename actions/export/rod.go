package export

import (
	_ "embed"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"
	"unicode"

	"dowser/actions"
)

//go:embed helpers/rod.go.txt
var rodHelpers string

type rod struct {
	program
	query query
}

func newRod(p *plan) *rod {
	w := &rod{plan: p, depth: 1,
		comment: "//", indent: "\t", secret: "env(%s)", helpers: rodHelpers, quote: strconv.Quote}
	w.query = query{queryLanguage{"by{", "[]by{", "}", "true", "false"}, &w.program}
	return w
}

func (w *rod) action(a *action) error {
	w.remarks(a.Comments)
	if a.login != nil {
		w.line("go browser.MustHandleAuth(%s, %s)()", w.text(a.login.User), w.text(a.login.Password))
	}
	if len(a.answers) == 0 {
		return w.act(a)
	}
	answers := make([]string, len(a.answers))
	for i, answer := range a.answers {
		answers[i] = fmt.Sprintf("{accept: %t}", answer.Answer == actions.ModeAccept)
		if answer.Text != nil {
			answers[i] = "{accept: true, text: " + w.text(*answer.Text) + "}"
		}
	}
	w.line("%s(page, []answer{%s}, func() {", w.use("answering"), strings.Join(answers, ", "))
	err := w.act(a)
	w.line("})")
	return err
}

func (w *rod) settle(a *action) {
	w.use("watchRequests")
	w.line("settle(%d * time.Millisecond)", a.quiet())
}

// place is where a selector looks, and what for: the first and the last arguments of the helpers.
type place struct{ page, steps string }

func (p place) element() string { return "find(" + p.page + ", " + p.steps + ")" }

func (w *rod) places(a *action) ([]place, error) {
	places := make([]place, len(a.selectors))
	for i, s := range a.selectors {
		w.use("find")
		for _, piece := range byFrame(s) {
			steps, err := w.query.steps(piece)
			if err != nil {
				return nil, err
			}
			if places[i].page == "" {
				places[i] = place{"page", steps}
			} else {
				places[i] = place{places[i].element() + ".MustFrame()", steps}
			}
		}
	}
	return places, nil
}

func (w *rod) act(a *action) error {
	places, err := w.places(a)
	if err != nil {
		return err
	}
	on := make([]string, len(places))
	for i, p := range places {
		on[i] = p.element()
	}
	switch args := a.Args.(type) {
	case *actions.Visit:
		w.line("page.Timeout(timeout).MustNavigate(%s).MustWaitLoad()", w.url(a, "baseURL"))
	case *actions.Back:
		w.line("%s(page, -1)", w.use("travel"))
	case *actions.Forward:
		w.line("%s(page, 1)", w.use("travel"))
	case *actions.Reload:
		w.line("page.Timeout(timeout).MustReload().MustWaitLoad()")
	case *actions.Stop:
		w.line("page.MustStopLoading()")
	case *actions.Set:
		w.line("page.MustSetViewport(%d, %d, 1, false)", a.size[0], a.size[1])
	case *actions.Tab:
		w.tab(args)
	case *actions.Click, *actions.DoubleClick, *actions.RightClick, *actions.Hover:
		w.point(a, on[0])
	case *actions.Drag:
		if args.Place == actions.ModeBy {
			w.line("%s(%s, %s, %s)", w.use("dragBy"), on[0], number(args.X), number(args.Y))
		} else {
			w.line("%s(%s, %s, %s, %s)", w.use("drag"), on[0], w.quote(dropPlace(args)), places[1].page, places[1].steps)
		}
	case *actions.Scroll:
		if len(on) > 0 {
			w.line("%s.MustScrollIntoView()", on[0])
		} else {
			w.line("page.Mouse.MustScroll(0, %s)", number(a.scrollBy(args)))
		}
	case *actions.Type:
		w.line("%s(%s, %s)", w.use("fill"), on[0], w.text(args.Text))
	case *actions.Press:
		return w.press(a.keys)
	case *actions.Select:
		w.line("%s(%s, %s)", w.use("choose"), on[0], w.texts(args.Options))
	case *actions.Upload:
		w.line("%s(page, %s, %s)", w.use("upload"), on[0], w.texts(args.Files))
	case *actions.Find:
		w.line(`%s(page, by{"text": %s(%s), "visible": true, "nth": 0}).MustScrollIntoView()`, w.use("find"), w.use("like"), w.text(args.Text))
	case *actions.Wait:
		w.line("%s", on[0])
	case *actions.Expect:
		w.expect(a, args, append(places, place{"page", `by{"css": "body"}`})[0])
	case *actions.Screenshot:
		w.line("page.MustScreenshot(%s)", w.text(args.File))
	case *actions.SaveState:
		return errors.New("rod has no file of cookies and storage to write: run save-state with dowser, and export with --state")
	default:
		return unknownVerb(a)
	}
	return nil
}

func (w *rod) point(a *action, on string) {
	switch {
	case a.forced():
		w.line("%s(%s)", w.use("forceClick"), on)
	case a.onText() && a.Is[*actions.Hover]():
		w.line("%s(%s)", w.use("pointAt"), on)
	case a.onText():
		presses := map[string]string{"click": "Left, 1", "double-click": "Left, 2", "right-click": "Right, 1"}[a.Verb().Name]
		w.line("%s(%s, proto.InputMouseButton%s)", w.use("clickText"), on, presses)
	case a.Is[*actions.RightClick]():
		w.line("utils.E(%s.Click(proto.InputMouseButtonRight, 1))", on)
	default:
		w.line("%s.Must%s()", on, map[string]string{"click": "Click", "double-click": "DoubleClick", "hover": "Hover"}[a.Verb().Name])
	}
}

func (w *rod) tab(tab *actions.Tab) {
	switch tab.Action {
	case actions.ModeNew:
		w.line("page = prepare(browser.MustPage())")
	case actions.ModeClose:
		w.line("page = %s(page)", w.use("closeTab"))
	default:
		w.use("numberTabs")
		w.line("page = tab(%s)", number(float64(tab.Number)))
	}
}

func (w *rod) press(keys []string) error {
	names := make([]string, len(keys))
	for i, key := range keys {
		switch r := rune(key[0]); {
		case key == "Shift", key == "Control", key == "Alt", key == "Meta":
			names[i] = "input." + key + "Left"
		case key == " ":
			names[i] = "input.Space"
		case r > unicode.MaxASCII:
			return fmt.Errorf("rod can press only the keys of a US keyboard, and %q is none", key)
		case len(key) == 1:
			names[i] = strconv.QuoteRune(r)
		default:
			names[i] = "input." + key
		}
	}
	if last := len(names) - 1; last > 0 {
		w.line("page.KeyActions().Press(%s).Type(%s).MustDo()", strings.Join(names[:last], ", "), names[last])
	} else {
		w.line("page.Keyboard.MustType(%s)", names[0])
	}
	return nil
}

func (w *rod) expect(a *action, expect *actions.Expect, at place) {
	switch expect.Check {
	case actions.ModeVisible:
		w.line("%s", at.element())
	case actions.ModeHidden:
		w.line("%s(%s, %t, %s)", w.use("expectHidden"), at.page, a.inEveryFrame(), at.steps)
	case actions.ModeChecked, actions.ModeUnchecked:
		w.line(`find(%s, %s, by{"checked": "%t"})`, at.page, at.steps, expect.Check == actions.ModeChecked)
	case actions.ModeText:
		w.line("%s(%s, %s, %s)", w.use("expectText"), at.page, w.text(expect.Text), at.steps)
	case actions.ModeValue:
		w.line("%s(%s, %s, %s)", w.use("expectValue"), at.page, w.text(expect.Text), at.steps)
	default:
		helper := "expectInURL"
		if a.wholeURL {
			helper = "expectURL"
		}
		w.line("%s(page, %s)", w.use(helper), w.url(a, "baseURL"))
	}
}

func (w *rod) finish() (string, error) {
	w.remarks(w.closing)
	var start strings.Builder
	switch base, needed := w.base(); {
	case !needed:
	case base == "":
		fmt.Fprintf(&start, "baseURL := %s\n", w.variable(baseURLVariable))
	default:
		fmt.Fprintf(&start, "baseURL := cmp.Or(os.Getenv(%q), %q)\n", baseURLVariable, base)
	}
	fmt.Fprintf(&start, "browser, quit := %s()\ndefer quit()\npage := prepare(browser.MustPage())\n", w.use("launch"))
	if w.State != "" {
		fmt.Fprintf(&start, "%s(page, %q)\n", w.use("loadState"), w.State)
	}
	if w.uses("numberTabs") {
		start.WriteString("tab := numberTabs(page)\n")
	}
	if w.uses("watchRequests") {
		start.WriteString("settle := watchRequests(browser)\n")
	}
	code := fmt.Sprintf("const (\nwidth, height = %d, %d\ntimeout = 10 * time.Second\n)\n\nfunc main() {\n%s\n%s}\n%s",
		w.Width, w.Height, start.String(), w.body.String(), w.definitions())
	if w.uses("find") {
		code += "\n" + w.about("locateJS", locatePurpose) + "const locateJS = `" + pageSource("locate") + "`\n"
	}
	if source := w.routinesSource(); source != "" {
		code += "\n" + w.about("routinesJS", routinesPurpose) + "const routinesJS = `" + source + "`\n"
	}
	imports, err := importsOf(code)
	if err != nil {
		return "", err
	}
	source, err := format.Source(fmt.Appendf(nil, "// This program replays %q, and panics at the first step that fails.\npackage main\n\nimport (\n%s)\n\n%s",
		w.title(), imports, code))
	return string(source), err
}

// importsOf lists the packages that code uses, since Go refuses one too many.
func importsOf(code string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+code, parser.SkipObjectResolution)
	if err != nil {
		return "", fmt.Errorf("the generated program does not parse: %w", err)
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if dotted, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := dotted.X.(*ast.Ident); ok {
				used[name.Name] = true
			}
		}
	}
	const module = "github.com/go-rod/rod"
	var imports strings.Builder
	for _, group := range [][]string{
		{"cmp", "encoding/json", "fmt", "os", "runtime", "strings", "sync", "time"},
		{module, module + "/lib/input", module + "/lib/launcher", module + "/lib/proto", module + "/lib/utils"},
	} {
		imports.WriteByte('\n')
		for _, name := range group {
			if used[path.Base(name)] {
				fmt.Fprintf(&imports, "%q\n", name)
			}
		}
	}
	return imports.String(), nil
}
