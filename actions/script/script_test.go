package script_test

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"dowser/actions/script"
	"dowser/session/page"
)

func words(line string) ([]script.Word, *page.Error) {
	scanner, fault := script.Scan(line)
	var all []script.Word
	for fault == nil && !scanner.Done() {
		var word script.Word
		word, fault = scanner.Word()
		all = append(all, word)
	}
	return all, fault
}

func TestSpacesSplitWordsOnlyOutsideBracketsAndQuotes(t *testing.T) {
	for line, want := range map[string][]string{
		"a  b\tc\u00a0d":                            {"a", "b", "c", "d"},
		`"a \"b\"\n" 'c\n d'`:                       {"a \"b\"\n", `c\n d`},
		`getByRole('link', { name: 'a ) b' }) 3`:    {`getByRole('link', { name: 'a ) b' })`, "3"},
		`[title="a ] b"] text="Save as"`:            {`[title="a ] b"]`, `text="Save as"`},
		`text=Don't stop`:                           {`text=Don't`, "stop"},
		`#a\ b c`:                                   {`#a\ b`, "c"},
		`get_by_text(re.compile(r"a (b")) 1`:        {`get_by_text(re.compile(r"a (b"))`, "1"},
		`//a[contains(., "x y")] a:contains('z z')`: {`//a[contains(., "x y")]`, `a:contains('z z')`},
	} {
		all, fault := words(line)
		var got []string
		for _, word := range all {
			got = append(got, word.Text)
		}
		if fault != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, fault, want)
		}
	}
}

func TestOnlyAnUnquotedNameIsASecret(t *testing.T) {
	got, _ := words(`$PIN "$PIN" $5 a$B $`)
	want := []script.Word{
		{Text: "PIN", Form: script.Secret, Column: 1}, {Text: "$PIN", Form: script.Quoted, Column: 6},
		{Text: "$5", Column: 13}, {Text: "a$B", Column: 16}, {Text: "$", Column: 20},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultsHaveTheirColumnInCharacters(t *testing.T) {
	for line, column := range map[string]int{`é "a`: 3, `é a(b`: 4, `"a"b`: 4, `x "\d"`: 3, "é \xff": 3, `a[b="c]`: 5} {
		if _, fault := words(line); fault == nil || fault.Kind != page.InvalidStep || fault.Column != column {
			t.Errorf("%q: got %+v, want a fault at column %d", line, fault, column)
		}
	}
}

func TestCaretStandsUnderWideCharactersAndInLongLines(t *testing.T) {
	if got, want := script.Caret("世界 \x1bx", 4), "  世界 \ufffdx\n       ^"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	line, caret, _ := strings.Cut(script.Caret(strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000), 5001), "\n")
	if chars := []rune(line); len(chars) > 150 || chars[len(caret)-1] != 'X' {
		t.Errorf("got\n%s\n%s", line, caret)
	}
}

func readAll(source io.Reader) ([]script.Line, error) {
	var lines []script.Line
	for reader := script.NewReader(source); ; {
		line, err := reader.Next()
		if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
}

func TestAScriptReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# one\n\n #two\nlist\nclick #a"
	want := []script.Line{{Number: 4, Text: "list", Comments: []string{"one", "two"}}, {Number: 5, Text: "click #a"}}
	for name, text := range map[string]string{
		"LF": clean + "\n", "no last line end": clean, "BOM": "\ufeff" + clean,
		"CRLF": strings.ReplaceAll(clean+"\n", "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
	} {
		got, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
		if !errors.Is(err, io.EOF) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestALinePastTheLimitIsRefused(t *testing.T) {
	_, err := readAll(strings.NewReader("list\nnote " + strings.Repeat("a", 2*script.MaxLineBytes)))
	if fault := page.AsError(err); fault.Line != 2 || !strings.Contains(fault.Error(), "1 MiB") {
		t.Errorf("got %+v", fault)
	}
}

func call(line string) (map[string]any, *page.Error) {
	scanner, _ := script.Scan(line)
	call, fault := scanner.Call()
	args := map[string]any{"": call.Name}
	for _, arg := range call.Args {
		args[arg.Name] = arg.Value
	}
	return args, fault
}

func TestEverySpellingOfACallIsTheSameCall(t *testing.T) {
	want := map[string]any{"": "tool", "n": 3.0, "text": "it's é\n#a\\:b", "on": true, "none": nil}
	const object = `{"n": 3, "text": "it's é\n#a\\:b", "on": true, "none": null}`
	for _, line := range []string{
		`tool(n=3, text='it\'s é\n#a\:b', on=True, none=None)  # why`,
		`tool( n : 3.0, text = "it's \u00e9\n#a\\:b", on=true, none=null, );`,
		`tool(` + object + `)`,
		`{"name": "tool", "arguments": ` + object + `}`,
		`{"type": "tool_use", "name": "tool", "input": ` + object + `}, # why`,
		`{"name": "tool", "arguments": ` + script.QuoteJSON(object) + `}`,
	} {
		if got, fault := call(line); fault != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", line, got, fault)
		}
	}
}

func TestACallsFaultsSayWhere(t *testing.T) {
	for line, column := range map[string]int{
		`t(3)`: 3, `t(a=b)`: 5, `t(a=1`: 2, `t(a="x`: 5, `t(a=1 b=2)`: 7, `t() t()`: 5,
		`{"name" 1}`: 9, `{"name": "t"`: 1, `{"arguments": {}}`: 1, `{"name": "t", "arguments": [1]}`: 1,
	} {
		if _, fault := call(line); fault == nil || fault.Column != column {
			t.Errorf("%s: got %+v, want a fault at column %d", line, fault, column)
		}
	}
}

// awkward favours the characters that the grammar gives a meaning.
func awkward() *rapid.Generator[string] {
	return rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("ar$ \"'\\()[]{}=,#\n\x1b\u202e世"))))
}

func TestWrittenTextReadsBackAndIsHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, rest := awkward().Draw(t, "first"), awkward().Draw(t, "rest")
		line := script.AsWord(first) + " " + script.AsRest(rest)
		scanner, _ := script.Scan(line)
		a, _ := scanner.Word()
		b, _ := scanner.Rest()
		if a.Text != first || b.Text != rest || a.Form == script.Secret || b.Form == script.Secret || page.Defuse(line) != line {
			t.Fatalf("%q read back as %+v, %+v", line, a, b)
		}
	})
}

func TestAnyLineIsReadOrFaultedWithinItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.SampledFrom([]string{"", "t(", "t(a=", "{"}).Draw(t, "start") + awkward().Draw(t, "rest")
		_, fault := words(line)
		if scanner, bad := script.Scan(line); bad == nil && scanner.AtCall() {
			_, fault = scanner.Call()
		}
		if fault != nil && (fault.Column < 1 || fault.Column > len([]rune(line))+1) {
			t.Fatalf("%q: %+v", line, fault)
		}
	})
}
