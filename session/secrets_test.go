package session_test

import (
	"strings"
	"testing"

	"dowser/session/page"
)

func TestWhichFieldsAreSecret(t *testing.T) {
	t.Parallel()
	boxes := func(attributes string) string { return strings.Repeat("<span><input "+attributes+"></span>", 3) }
	// Each part has a frame to itself, and its fields are secret as its marks say.
	parts := [][2]string{
		{`<input maxlength=1 autocomplete=one-time-code><input maxlength=1><input maxlength=1><input aria-label=Name>`, "SSS-"},
		{`<p>Enter the code that we sent<div><div>` + boxes(`style="width: 30px; height: 30px"`) + `</div>-<div>` + boxes("maxlength=1") + `</div></div>`, "SSSSSS"},
		{`<p>One across</p>` + boxes("maxlength=1"), "---"},
		{`<p>Your postal code</p>` + boxes("maxlength=1"), "---"},
		{`<input maxlength=4 name=cardNumber>` + boxes("maxlength=4") + `<input maxlength=4 aria-label=Postcode>`, "SSSS-"},
		{`<label>PIN code <input name=pin></label>`, "S"},
		{`<label>City <input></label><label>PIN code <input name=pin></label><label>Card PIN <input></label>`, "--S"},
		{`<input aria-label="PIN Code" maxlength=6><input name=pinCode autocomplete=postal-code><input aria-label="ZIP / PIN">`, "---"},
	}
	var html, want, got string
	for _, part := range parts {
		html += `<iframe srcdoc='` + part[0] + `'></iframe>`
		want += part[1]
	}
	for _, e := range drive(t, html).list.Elements {
		if e.States.Has(page.Secret) {
			got += "S"
		} else if e.Takes == page.TakesText {
			got += "-"
		}
	}
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
