package actions_test

import (
	"testing"

	"dowser/session/page"
)

const orderForm = `<title>Order</title><p id=total>Total:   12 pounds</p><p id=gone hidden>Gone</p>
	<input id=name value=Ada><input id=gift type=checkbox checked><input id=bag type=checkbox style="display: none">`

func TestExpectationsThatHold(t *testing.T) {
	t.Parallel()
	f := open(t, orderForm)
	for _, step := range []string{
		"visible #total", "visible 0", "hidden #gone", "hidden #nowhere", `text #total "Total: 12"`, `text "12 pounds"`,
		"value #name Ada", "value 0 Ada", "checked #gift", "unchecked #bag", "url " + f.site.URL, "url 127.0.0.1",
	} {
		f.ok("expect " + step)
	}
}

func TestAFailedExpectationSaysWhatWasThere(t *testing.T) {
	t.Parallel()
	f := open(t, orderForm)
	for step, says := range map[string][]string{
		"visible #gone":      {"#gone to be visible"},
		"visible #nowhere":   {"#nowhere to be visible"},
		"hidden #total":      {"to be hidden", "is visible"},
		"hidden 0":           {"to be hidden", "it is visible"},
		"text #total 13":     {`to have the text "13"`, `"Total: 12 pounds"`},
		`text #total ""`:     {`"Total: 12 pounds"`},
		"text Gone":          {`the page to have the text "Gone"`},
		"value #name Ad":     {`to have the value "Ad"`, `its value is "Ada"`},
		"unchecked #gift":    {"to be unchecked", "it is checked"},
		"unchecked #total":   {"nothing that can be checked"},
		"url /thanks":        {`"/thanks"`, "127.0.0.1"},
		"url http://127.0.0": {"it is at"},
	} {
		f.fails("expect "+step, page.ExpectationFailed, says...)
	}
}

func TestWaitAndExpectTryAgain(t *testing.T) {
	t.Parallel()
	// Each timer is too long for the click to wait for.
	f := open(t, `<p id=state>Busy</p><button onclick="
		setTimeout(() => state.outerHTML = '<p id=state>Done</p>', 1500);
		setTimeout(() => document.body.append(document.createElement('textarea')), 1800)">Go</button>`)
	f.ok("click 0")
	f.ok("expect text #state Done")
	wantEqual(t, len(f.ok("wait textarea").Page.Elements), 2)
	f.fails("wait #never", page.NotFound)
}

func TestNothingIsHiddenOnAPageThatCannotBeRead(t *testing.T) {
	t.Parallel()
	f := open(t, `<button onclick="alert('Wait')">Go</button>`)
	f.ok("click 0")
	f.fails("expect hidden button", page.DialogOpen)
	f.ok("dialog dismiss")
}

func TestAnAccentIsTheSameAsOneCharacterOrTwo(t *testing.T) {
	t.Parallel()
	f := open(t, `<p>Café</p><input value="Zoë A">`)
	f.ok("expect text p Cafe\u0301")
	f.ok("expect value input Zoe\u0308 A")
	f.fails("expect value input Zoë\u00a0A", page.ExpectationFailed, "no-break space")
}
