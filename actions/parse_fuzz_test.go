package actions_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"dowser/actions"
)

// checkReadsBack checks that a step is written on one line, which is read as the same step.
func checkReadsBack(t *testing.T, step actions.Step) {
	t.Helper()
	written := step.String()
	read, err := actions.ParseScript("written", strings.NewReader(written))
	if err != nil || len(read) != 1 || !reflect.DeepEqual(read[0].Args, step.Args) {
		t.Fatalf("%#v was written as %q and read as %v, %v", step.Args, written, read, err)
	}
	if !reflect.DeepEqual(step.Clone().Args, step.Args) {
		t.Fatalf("%s differs from its clone", step)
	}
}

func FuzzParseStep(f *testing.F) {
	for _, verb := range actions.Verbs() {
		for _, usage := range verb.Usage() {
			f.Add(usage)
		}
	}
	for _, line := range []string{
		`click --force nav > a`, `hover "--x"`, `type form >> input 'a "b"'`, `type #pin $PIN`, `select 1 "Red" "Green"`, `upload 1 a.txt 'b c.txt'`,
		`drag 1 by -20 0.5`, `drag getByText('Order tea') before #done`, `expect hidden "text=Room # 5"`, `expect text “Tea” # hot`,
		`note "Pay" costs $TWO`, `set viewport 800x600`, `match hover_action(selector="a")`, `scroll down 1e3`, `tab 2`, `list all`,
		`mshtools-browser_click(citation_id="1", element_index=3, url=None)`, `browser_input(element_index=0, content=r'a\b\u00e9');`,
		`{"name": "hover_action", "arguments": {"selector": "a[b=\"c\"]", "action": "hover", "timeout": 0}}`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		step, err := actions.Parse(line)
		if err == nil {
			step.MistakeWarning()
			checkReadsBack(t, step)
			return
		}
		syntax, ok := errors.AsType[*actions.SyntaxError](err)
		if !ok || syntax.Fault.Column < 1 || syntax.Fault.Column > len(line)+2 || err.Error() == "" {
			t.Fatalf("the fault has no place in the line: %#v", err)
		}
	})
}

func FuzzParseScript(f *testing.F) {
	f.Add([]byte("# Open it.\nvisit a.test\r\n\r\nclick #a\rtype 3 \"two\\nlines\"\n# The end."))
	f.Add([]byte("\xef\xbb\xbflist\nback 2\nbrowser_state() # the tabs\n"))
	f.Add([]byte("\xff\xfeb\x00a\x00c\x00k\x00\n\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		steps, err := actions.ParseScript("s", strings.NewReader(string(text)))
		if syntax, ok := errors.AsType[*actions.SyntaxError](err); err != nil && (!ok || syntax.Fault.Line < 1 || steps != nil) {
			t.Fatalf("got %v, %#v", steps, err)
		}
		line := 0
		for _, step := range steps {
			if step.Line <= line {
				t.Fatalf("%s is on line %d, after line %d", step, step.Line, line)
			}
			line = step.Line
			checkReadsBack(t, step)
		}
	})
}
