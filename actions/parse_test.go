package actions_test

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/session/page"
)

func TestStepsParseAndPrint(t *testing.T) {
	for line, want := range map[string]string{
		`  CLICK 3 `:                         `click 3`,
		`click "text=Save as"`:               `click text=Save as`,
		`click text=Don't save`:              `click text=Don't save`,
		`click --force nav > a`:              `click --force nav > a`,
		`expect hidden nav a`:                `expect hidden nav a`,
		`expect hidden my-menu LI`:           `expect hidden my-menu LI`,
		`expect hidden css=spinner`:          `expect hidden css=spinner`,
		`expect hidden text=Order #5`:        `expect hidden text=Order #5`,
		`expect hidden text=“Tea” (Edit)`:    `expect hidden text=“Tea” (Edit)`,
		`expect hidden getByText('“a” # b')`: `expect hidden getByText('“a” # b')`,
		`expect hidden "text=Room # 5"`:      `expect hidden "text=Room # 5"`,
		`click text=“Tea”`:                   `click "text=“Tea”"`,
		`type 3 x = 1 # one`:                 `type 3 "x = 1 # one"`,
		`press #`:                            `press "#"`,
		`type 3 hello  world`:                `type 3 "hello  world"`,
		`type 3 ""`:                          `type 3 ""`,
		`type 3 '$PIN'`:                      `type 3 "$PIN"`,
		`type #pin $PIN`:                     `type #pin $PIN`,
		`type form >> input 'a "b"'`:         `type "form >> input" 'a "b"'`,
		`type getByLabel('First name') Ada`:  `type getByLabel('First name') "Ada"`,
		`select 1 New Zealand`:               `select 1 "New Zealand"`,
		`select 1 "Red" "Green"`:             `select 1 "Red" "Green"`,
		`upload 1 a.txt 'b c.txt'`:           `upload 1 a.txt "b c.txt"`,
		`drag 1 Before #b`:                   `drag 1 before #b`,
		`drag 1 by -20 0.5`:                  `drag 1 by -20 0.5`,
		`drag 1 "after"`:                     `drag 1 "after"`,
		`scroll down 300`:                    `scroll down 300`,
		`scroll #end`:                        `scroll #end`,
		`dialog accept Ada Lovelace`:         `dialog accept "Ada Lovelace"`,
		`expect text "Order placed"`:         `expect text "Order placed"`,
		`expect text #a Order placed`:        `expect text #a "Order placed"`,
		`note "Pay" costs $TWO`:              `note '"Pay" costs $TWO'`,
		`browser_state`:                      `browser_state()`,
		`mshtools-browser_click(citation_id="1", element_index=3, url=None)`:              `browser_click(element_index=3, citation_id=1)`,
		`{"name": "hover_action", "arguments": {"selector": "a[b=\"c\"]", "timeout": 0}}`: `hover_action(selector="a[b=\"c\"]", timeout=0)`,
	} {
		if step, err := actions.Parse(line); err != nil || step.String() != want {
			t.Errorf("%s: got %s, %v; want %s", line, step, err, want)
		}
	}
}

func TestAFaultHasItsKindColumnAndCause(t *testing.T) {
	for _, c := range []struct {
		line   string
		kind   page.ErrorKind
		column int
		says   string
	}{
		{`clik 3`, page.InvalidStep, 1, "did you mean click?"},
		{`click`, page.InvalidStep, 7, "T is missing"},
		{`click --hard 3`, page.InvalidStep, 7, "no such option"},
		{`click 3 # Save`, page.InvalidStep, 9, "a comment needs a line of its own"},
		{`hover 3  4`, page.InvalidStep, 10, "too many words"},
		{`back 2`, page.InvalidStep, 6, "too many words"},
		{`drag 1 2 3`, page.InvalidStep, 10, "too many words"},
		{`drag 1 by 2 x`, page.InvalidStep, 13, "Y must be a number"},
		{`tab 1.5`, page.InvalidStep, 5, "tab new|close, or tab N"},
		{`scroll down far`, page.InvalidStep, 13, "PIXELS must be a number"},
		{`expect shown #a`, page.InvalidStep, 8, "visible|hidden"},
		{`type text=First name Ada`, page.InvalidStep, 17, "where the selector ends"},
		{`type 3 my $PIN`, page.InvalidStep, 8, "must be all of TEXT"},
		{`type 3 $PIN # mine`, page.InvalidStep, 13, "a comment needs"},
		{`back # to the shop`, page.InvalidStep, 6, "a comment needs"},
		{`click #pay # now`, page.InvalidStep, 12, "a comment needs"},
		{`type #a "tea" # green`, page.InvalidStep, 15, "a comment needs"},
		{`visit http://a.test/b # the shop`, page.InvalidStep, 23, "a comment needs"},
		{`upload 1 a.txt # photo`, page.InvalidStep, 16, "a comment needs"},
		{`expect hidden text=Error # gone`, page.InvalidStep, 26, "a comment needs"},
		{`expect hidden text=“Error”`, page.InvalidStep, 20, "curly quotes"},
		{`expect hidden role=alert[name=‘Error’]`, page.InvalidStep, 31, "curly quotes"},
		{`expect text “Order placed”`, page.InvalidStep, 13, "curly quotes"},
		{`click getByText(‘Pay’)`, page.InvalidStep, 17, "curly quotes"},
		{`click [title=“Pay”]`, page.InvalidStep, 14, "curly quotes"},
		{`screenshot “a.png”`, page.InvalidStep, 12, "curly quotes"},
		{`expect hidden Error occurred`, page.InvalidStep, 15, "write text="},
		{`expect hidden "Menu"`, page.InvalidStep, 15, "write text="},
		{`expect hidden #error #should be gone`, page.InvalidStep, 15, "write text="},
		{`wait Loading...`, page.InvalidSelector, 14, "write text="},
		{`click $PIN`, page.InvalidStep, 7, "cannot be a target"},
		{`click getByMood('x')`, page.InvalidSelector, 7, "getByMood"},
		{`browser_click()`, page.InvalidArgument, 1, "element_index"},
		{`browser_click(element_index=1.5)`, page.InvalidArgument, 15, "element_index must be a whole number"},
		{`browser_click(index=1)`, page.InvalidArgument, 15, `no argument "index"`},
		{`browser_visit()`, page.InvalidArgument, 1, "url or citation_id"},
		{`browser_find(keyword=True)`, page.InvalidArgument, 14, "keyword must be text"},
		{`hover_action(selector="a", timeout=-1)`, page.InvalidArgument, 28, "timeout must not be negative"},
		{`hover_action(selector="a", action="poke")`, page.InvalidArgument, 28, "action must be one of"},
		{`hover_action(selector="a", action="drag_and_drop")`, page.InvalidArgument, 1, "secondary_selector"},
	} {
		_, err := actions.Parse(c.line)
		if fault := page.AsError(err); err == nil || fault.Kind != c.kind || fault.Column != c.column || !strings.Contains(fault.Error(), c.says) {
			t.Errorf("%s: got %#v; want %s at %d saying %q", c.line, fault, c.kind, c.column, c.says)
		}
	}
}

func TestAnUnquotedTextThatMayHoldAMistakeGetsAWarning(t *testing.T) {
	for line, want := range map[string]string{
		`type 3 tea # green`: "taken as text", `expect text #a “Tea”`: "curly quotes",
		`type 3 "tea # green"`: "", `type 3 Issue #4`: "", `type 3 I said “tea”`: "", `note a # b`: "",
	} {
		step, err := actions.Parse(line)
		if got := step.MistakeWarning(); err != nil || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestAFaultNeverShowsWhatMayBeASecret(t *testing.T) {
	for _, line := range []string{
		`type #pw "hunter2`, `tpye #pw hunter2`, `fill #pw hunter2`, `type [name=pw hunter2`, `auth ada "hunter2" x`, `type hunter2`,
		`type getByLabel('Your password') "hunter2" x`, `type 3 hunter2` + "\xff",
		`browser_input(element_index=1, content="hunter2"`, `browser_input(1, "hunter2")`, `browser_input(content=hunter2)`,
		`browser_input(element_index=1, text="hunter2")`, `browser_inptu(element_index=1, content="hunter2")`,
		`{"name": "browser_input", "arguments": {"content": "hunter2"}}`,
		`{"arguments": {"content": "hunter2"}, "name": "browser_input"}`,
	} {
		if _, err := actions.Parse(line); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAScriptKeepsLinesAndComments(t *testing.T) {
	steps, err := actions.ParseScript("s", strings.NewReader("# Open it.\nvisit a.test\n\nclick #a\n# The end.\n"))
	if err != nil || len(steps) != 2 || steps[0].Line != 2 || steps[1].Line != 4 || !slices.Equal(steps[0].Comments, []string{"Open it."}) {
		t.Errorf("got %#v, %v", steps, err)
	}
}

func TestAScriptReportsEachBadLine(t *testing.T) {
	_, err := actions.ParseScript("s", strings.NewReader("list\nback 2\nlist\nclik 3\n"))
	wantParts(t, err.Error(), "s:2:6: too many words; write back\n  back 2\n       ^\ns:4:1: ")
}

func TestAnEndlessScriptIsRefused(t *testing.T) {
	_, err := actions.ParseFile("/dev/zero")
	wantParts(t, err.Error(), "limit of 16 MiB")
}

func drawArgument(t *rapid.T, param actions.Param, absent bool) any {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`a$> "'\(#`))))
	switch param.Kind {
	case actions.KeywordParam:
		return rapid.SampledFrom(param.Choices).Draw(t, "mode")
	case actions.TargetParam, actions.SelectorParam:
		target := actions.Selector(rapid.SampledFrom([]string{
			"#a", "nav a", "a > b", "on", "down", "text=it's (so", `text="a b"`, `"Save" >> nth=1`, `getByText("a\"b c")`, `//a[.='b c']`,
		}).Draw(t, "selector"))
		if absent && (target.Selector == "on" || target.Selector == "down") {
			target = actions.Selector("text=“a” # b")
		}
		if param.Kind == actions.TargetParam && rapid.Bool().Draw(t, "by number") {
			target = actions.Number(rapid.Int().Draw(t, "index"))
		}
		return target
	case actions.NumberParam, actions.IntegerParam:
		return float64(rapid.IntRange(-9999, 9999).Draw(t, "number"))
	default:
		return rapid.SampledFrom([]actions.Text{{Value: text.Draw(t, "text")}, {Value: "PIN", Secret: true}}).Draw(t, "kind")
	}
}

func TestAnyStepReadsBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, verb := range slices.DeleteFunc(actions.Verbs(), func(v actions.Verb) bool { return v.Tool }) {
			step := verb.Step()
			for _, param := range rapid.SampledFrom(verb.Forms).Draw(t, "form") {
				if !param.Optional || rapid.Bool().Draw(t, "given") {
					param.Add(drawArgument(t, param, step.Verb().WantsAbsence))
				}
				if param.Repeats() && rapid.Bool().Draw(t, "again") {
					param.Add(drawArgument(t, param, false))
				}
			}
			read, err := actions.Parse(step.String())
			if err != nil || !reflect.DeepEqual(read.Args, step.Args) {
				t.Fatalf("%#v was written as %s and read as %#v, %v", step.Args, step, read.Args, err)
			}
		}
	})
}

func TestAnyLineParsesOrHasASyntaxError(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields(`3 #a > >> " ' ( ) $A by text content= , { }`)))
	rapid.Check(t, func(t *rapid.T) {
		for _, verb := range actions.Verbs() {
			line := verb.Name + rapid.SampledFrom([]string{" ", "("}).Draw(t, "gap") + strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "rest"), " ")
			actions.Complete(line)
			_, err := actions.ParseLine(script.Line{Number: 7, Text: line})
			if syntax, ok := errors.AsType[*actions.SyntaxError](err); err != nil && (!ok || syntax.Fault.Line != 7 || syntax.Fault.Column < 1) {
				t.Fatalf("%q: %#v", line, page.AsError(err))
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("tea.png", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string][]string{
		"hov":                       {"hover ", "hover-click ", "hover_action("},
		"expect v":                  {"expect visible ", "expect value "},
		"drag 3 b":                  {"drag 3 by ", "drag 3 before "},
		"press es":                  {"press Escape"},
		"upload 2 t":                {"upload 2 tea.png"},
		"browser_click(e":           {"browser_click(element_index="},
		`hover_action(action="drag`: {`hover_action(action="drag_and_drop"`},
		"type 3 ":                   nil,
	} {
		var got []string
		for _, completion := range actions.Complete(line) {
			got = append(got, completion.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWhatPeopleTypeBecomesAURL(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	if err := errors.Join(os.WriteFile("a b.html", nil, 0o600), os.Mkdir("example.com", 0o700)); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"example.com":      "https://example.com",
		"example.com/a?b#": "https://example.com/a?b#",
		"localhost:3000/a": "http://localhost:3000/a",
		":3000":            "http://localhost:3000",
		"127.0.0.1":        "http://127.0.0.1",
		"[::1]:8080":       "http://[::1]:8080",
		"shop.test":        "http://shop.test",
		"HTTP://a/B":       "http://a/B",
		"playground:/shop": "playground:/shop",
		"a b.html#top":     "file://" + folder + "/a%20b.html#top",
		"./gone.html":      "",
		"gone.html":        "",
		"docs/gone.html":   "",
		"localhost/a.html": "http://localhost/a.html",
		"two words":        "",
		"":                 "",
	} {
		if got, err := actions.FullURL(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}
