package export

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

//go:embed helpers/rod.go.txt
var rodHelpers string

type rod struct{ *program }

func newRod(p *program) framework {
	p.language = language{
		comment: "//", secret: "env(%s)", helpers: rodHelpers, quote: strconv.Quote,
		onSite: "baseURL + ", baseURL: `cmp.Or(os.Getenv("` + baseURLVariable + `"), %s)`, answer: "{accept: %t%s}",
		mapOpen: "by{", listOpen: "[]by{", listClose: "}", yes: "true", no: "false",
		statements: statements{
			visit:          "page.Timeout(timeout).MustNavigate($url).MustWaitLoad()",
			back:           "travel(page, -1)",
			forward:        "travel(page, 1)",
			reload:         "page.Timeout(timeout).MustReload().MustWaitLoad()",
			stop:           "page.MustStopLoading()",
			setViewport:    "page.MustSetViewport($x, $y, 1, false)",
			newTab:         "page = prepare(browser.MustPage())",
			closeTab:       "page = closeTab(page)",
			goToTab:        "page = tab($number)",
			click:          pointing{"find($target).MustClick()", "clickText(find($target), proto.InputMouseButtonLeft)"},
			doubleClick:    pointing{"clickAgain(find($target).MustClick())", "clickAgain(clickText(find($target), proto.InputMouseButtonLeft))"},
			rightClick:     pointing{"utils.E(find($target).Click(proto.InputMouseButtonRight, 1))", "clickText(find($target), proto.InputMouseButtonRight)"},
			hover:          pointing{"find($target).MustHover()", "pointAt(find($target))"},
			forceClick:     "forceClick(find($target))",
			drag:           "drag(find($target), $place, $destination)",
			dragBy:         "dragBy(find($target), $x, $y)",
			scrollTo:       "find($target).MustScrollIntoView()",
			scrollBy:       "page.Mouse.MustScroll(0, $y)",
			enter:          "fill(find($target), $text)",
			press:          "page.$keys",
			choose:         "choose(find($target), $text)",
			upload:         "upload(page, find($target), $text)",
			findText:       `find(page, by{"text": like($text), "visible": true, "nth": 0}).MustScrollIntoView()`,
			wait:           "find($target)",
			screenshot:     "page.MustScreenshot($text)",
			saveState:      refused + "rod has no file of cookies and storage to write: run save-state with dowser, and export with --state",
			settle:         "settle($milliseconds * time.Millisecond)",
			hidden:         "expectHidden($page, false, $parts)",
			hiddenInFrames: "expectHidden($page, true, $parts)",
			checked:        `find($target, by{"checked": "true"})`,
			unchecked:      `find($target, by{"checked": "false"})`,
			hasText:        "expectText($page, $text, $parts)",
			hasValue:       `find($target, by{"value": $text})`,
			isURL:          "expectURL(page, $url)",
			inURL:          "expectInURL(page, $url)",
		},
	}
	return rod{p}
}

func (w rod) action(a *action) (err error) {
	// A target is the arguments of find: the page or frame to look in, and the parts to look for.
	v := values{"page": "page", "parts": `by{"css": "body"}`}
	for i, s := range slices.Backward(a.selectors) {
		frames, parts := w.query(s)
		v["page"], v["parts"] = "page", parts
		for _, frame := range frames {
			v["page"] = w.use("find") + "(" + v["page"] + ", " + frame + ").MustFrame()"
		}
		v[selectorName(i)] = v["page"] + ", " + parts
	}
	if a.keys != nil {
		if v["keys"], err = rodKeys(a.keys); err != nil {
			return err
		}
	}
	if a.login != nil {
		w.line("go browser.MustHandleAuth(%s, %s)()", w.text(a.login.User), w.text(a.login.Password))
	}
	if len(a.answers) > 0 {
		w.line("%s(page, []answer{%s}, func() {", w.use("answering"), w.answers(a))
		defer w.line("})")
	}
	return w.statement(a, v)
}

// rodKeys is the call on a page that presses keys.
func rodKeys(keys []string) (string, error) {
	names := make([]string, len(keys))
	for i, key := range keys {
		switch r := rune(key[0]); {
		case key == "Shift", key == "Control", key == "Alt", key == "Meta":
			names[i] = "input." + key + "Left"
		case key == " ":
			names[i] = "input.Space"
		case r > unicode.MaxASCII:
			return "", fmt.Errorf("rod can press only the keys of a US keyboard, and %q is none", key)
		case len(key) == 1:
			names[i] = strconv.QuoteRune(r)
		default:
			names[i] = "input." + key
		}
	}
	if last := len(names) - 1; last > 0 {
		return fmt.Sprintf("KeyActions().Press(%s).Type(%s).MustDo()", strings.Join(names[:last], ", "), names[last]), nil
	}
	return "Keyboard.MustType(" + names[0] + ")", nil
}

func (w rod) finish() (string, error) {
	var start strings.Builder
	if site := w.siteURL(); site != "" {
		fmt.Fprintf(&start, "baseURL := %s\n", site)
	}
	fmt.Fprintf(&start, "browser, quit := %s()\ndefer quit()\npage := prepare(browser.MustPage())\n", w.use("launch"))
	if w.State != "" {
		fmt.Fprintf(&start, "%s(page, %q)\n", w.use("loadState"), w.State)
	}
	if w.uses("tab") {
		start.WriteString("tab := numberTabs(page)\n")
	}
	if w.uses("settle") {
		start.WriteString("settle := watchRequests(browser)\n")
	}
	code := fmt.Sprintf("const (\nwidth, height = %d, %d\ntimeout = 10 * time.Second\n)\n\nfunc main() {\n%s\n%s}\n%s",
		w.Width, w.Height, start.String(), w.body.String(), w.definitions())
	imports, err := importsOf(code)
	if err != nil {
		return "", err
	}
	code += w.carried("const %s = %s", "locateJS", locatePurpose, w.locateSource())
	code += w.carried("const %s = %s", "routinesJS", routinesPurpose, w.routinesSource())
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
