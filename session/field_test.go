package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

const changeLog = `<script>addEventListener('change', e => log(e.target.value + ' ' + e.isTrusted))</script>`

func TestTypeReplacesContentWithRealKeys(t *testing.T) {
	t.Parallel()
	d := drive(t, `<form onsubmit="log('submitted')"><input aria-label="F" value="old" onkeydown="log([event.key, event.code, event.shiftKey, event.isTrusted])"></form>`)
	d.must(d.typeIn("F", "aB é😀"))
	d.Expect(t, "a,KeyA,false,true", "B,KeyB,true,true", " ,Space,false,true", "é,,false,true", "😀,,false,true")
	if got := d.row("F").Value; got != "aB é😀" || d.remark != "" {
		t.Errorf("the field holds %q, with the remark %q", got, d.remark)
	}
}

func TestTypeFillsEveryKindOfField(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, text, want string }{
		"nothing, to clear":       {`<input aria-label="F" value="old">`, "", ""},
		"lines, with no Enter":    {`<textarea aria-label="F" onkeydown="event.key == 'Enter' && (this.value = 'sent')">old</textarea>`, "one\r\ntwo\tx", "one\ntwo\tx"},
		"an editable region":      {`<div contenteditable aria-label="F"><p>old</p><p>er</p></div>`, "héllo 世界", "héllo 世界"},
		"a long text":             {`<textarea aria-label="F"></textarea>`, strings.Repeat("long ", 400), strings.Repeat("long ", 400)},
		"a number":                {`<input aria-label="F" type="number" value="7">`, "-1.5", "-1.5"},
		"a date":                  {`<input aria-label="F" type="date">`, "2030-02-01", "2030-02-01"},
		"read-only until focused": {`<input aria-label="F" readonly onfocus="this.readOnly = false">`, "x", "x"},
		"a mask that moves the caret in a timer": {`<input aria-label="F" oninput="const v = value = value.replace(/ /g, '').replace(/(....)(?=.)/g, '$1 ');
			setSelectionRange(0, 0); setTimeout(() => setSelectionRange(v.length, v.length))">`, "1234567890", "1234 5678 90"},
		"a field that moves the caret once focused": {`<input aria-label="F" value="123" onfocus="setTimeout(() => setSelectionRange(3, 3))">`, "9", "9"},
		"lines in rich text":                        {`<div contenteditable aria-label="F"><div>old</div></div>`, "x\ny", "x\ny"},
		"an editor's unseen text area":              {`<div style="position:relative;height:99px"><textarea aria-label="F" style="opacity:0;width:8px"></textarea><div style="position:absolute;inset:0"></div></div>`, "x", "x"},
		"an ARIA slider": {`<div role="slider" tabindex="0" aria-label="F" aria-valuenow="10" style="height:9px"
			onkeydown="this.ariaValueNow -= {ArrowUp: -5, ArrowDown: 5}[event.key]"></div>`, "85", "85"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, c.html)
			d.must(d.typeIn("F", c.text))
			detail, err := d.tab().Reader.Detail(d.ctx, d.row("F"))
			if err != nil || detail.Value != c.want {
				t.Errorf("the field holds %q (%v), want %q", detail.Value, err, c.want)
			}
		})
	}
}

func TestTypeReachesAFieldInACrossSiteFrame(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<input aria-label="Outer" autofocus oninput="log('outer')"><iframe src="` + site.CrossPage(`<input aria-label="F" oninput="log(this.value)">`) + `"></iframe>`
	})
	d.must(d.typeIn("F", "ab"))
	d.Expect(t, "a", "ab")
}

func TestTypeSaysWhyNot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html, text string
		kind       page.ErrorKind
	}{
		"read-only":          {`<input aria-label="F" readonly>`, "x", page.NotEditable},
		"no field":           {`<button>F</button>`, "x", page.NotEditable},
		"keys ignored":       {`<input aria-label="F" onkeydown="return false">`, "x", page.NotEditable},
		"every key filtered": {`<input aria-label="F" value="1" oninput="value = value.replace(/\D/g, '')">`, "x", page.NotEditable},
		"old text put back":  {`<input aria-label="F" value="old" oninput="setTimeout(() => value = 'old', 50)">`, "x", page.NotEditable},
		"a focusable button": {`<div role="button" tabindex="0" onkeydown="log(event.key)">F</div>`, " ", page.NotEditable},
		"focus stolen":       {`<input aria-label="F" onfocus="other.focus()"><input id="other" oninput="log('other')">`, "x", page.NotEditable},
		"disabled":           {`<input aria-label="F" disabled>`, "x", page.IsDisabled},
		"a line break":       {`<input aria-label="F">`, "x\n", page.InvalidArgument},
		"no number":          {`<input aria-label="F" type="number">`, "ten", page.InvalidArgument},
		"no date":            {`<input aria-label="F" type="date">`, "1/2/2030", page.InvalidArgument},
		"past the slider":    {`<input aria-label="F" type="range">`, "101", page.InvalidArgument},
		"no such option":     {`<select aria-label="F"><option>Apple pie</select>`, "Apple", page.NotFound},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, changeLog+c.html)
			d.fails(d.impatient().typeIn("F", c.text), c.kind, `"F"`)
			d.Expect(t)
		})
	}
}

func TestTypingStopsWhenTheFieldGoes(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input aria-label="F" oninput="this.remove()"><script>onkeydown = e => log(e.key)</script>`)
	d.fails(d.typeIn("F", "abc"), page.NotEditable, "2 keys to go")
	d.Expect(t, "a")
}

func TestTypeSaysWhenThePageChangesTheText(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input aria-label="Short" maxlength="3"><input aria-label="Secret" type="password" maxlength="3">`)
	d.must(d.typeIn("Short", "abcdef"))
	short := d.remark
	d.must(d.typeIn("Secret", "abcdef"))
	if !strings.Contains(short, `"abc"`) || d.remark == "" || strings.Contains(d.remark, "abc") {
		t.Errorf("the remarks are %q and %q", short, d.remark)
	}
}

func TestTypeReplacesTheContentOfAnEditorThatDrawsItsOwnText(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div style="position:relative;height:99px">Old<div style="overflow:hidden;width:3px;height:0">
		<textarea aria-label="Code" onkeydown="/Control|Meta/.test(event.key) || log(event.key)" oninput="value = ''"></textarea></div></div>`)
	d.must(d.typeIn("Code", "x"))
	d.Expect(t, "a", "Backspace", "x")
	if d.remark != "" {
		t.Errorf("the remark is %q", d.remark)
	}
}

func TestUploadThroughAnInputOrAChooser(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(file, []byte("hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	d := drive(t, `<script>const read = async e => log(await e.target.files[0].text())</script><input aria-label="Input" type="file" onchange="read(event)">
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: read}).click()">Button</button>`)
	d.must(d.step(d.tab().Keyboard.Upload(d.ctx, d.row("Input"), file)))
	d.must(d.step(d.tab().Keyboard.Upload(d.ctx, d.row("Button"), file)))
	d.must(d.click("Button"))
	if d.list.Dialog == nil || d.list.Dialog.Type != "file" || d.list.Blocked != nil {
		t.Fatalf("the dialog is %+v, and blocked is %v", d.list.Dialog, d.list.Blocked)
	}
	d.fails(d.step(d.tab().AnswerDialog(d.ctx, true, file+".missing")), page.InvalidArgument, "no such file")
	d.must(d.step(d.tab().AnswerDialog(d.ctx, true, file)))
	d.Expect(t, "hello", "hello", "hello")
}

func TestPressSendsKeysAndChords(t *testing.T) {
	t.Parallel()
	d := drive(t, `<form onsubmit="log('submit ' + f.value); return false"><input id="f" aria-label="F"></form><button onfocus="log('next')">B</button>`)
	d.must(d.typeIn("F", "old"))
	for _, chord := range []string{"ControlOrMeta+A", "shift+n", "+", "space", "enter", "Tab"} {
		d.must(d.step(d.tab().Keyboard.Press(d.ctx, chord)))
	}
	d.Expect(t, "submit N+ ", "next")
	d.fails(d.step(d.tab().Keyboard.Press(d.ctx, "ctrl+Entre")), page.InvalidArgument, "Entre")
}

func TestAChordsKeysParseBackToThemselves(t *testing.T) {
	t.Parallel()
	word := rapid.OneOf(rapid.SampledFrom([]string{"ctrl", "Shift", "ALT", "meta", "enter", "F5", "+", "a", "Z", "é", ""}), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		keys, err := session.ChordKeys(strings.Join(rapid.SliceOfN(word, 1, 3).Draw(t, "words"), "+"))
		if err != nil {
			return
		}
		if again, err := session.ChordKeys(strings.Join(keys, "+")); err != nil || !slices.Equal(again, keys) {
			t.Fatalf("%q came back as %q, %v", keys, again, err)
		}
	})
}
