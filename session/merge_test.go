package session_test

import "testing"

// Each widget is built of several elements that look like controls, and logs the click that works it.
func TestAWidgetIsOneRowAndItsClickWorks(t *testing.T) {
	t.Parallel()
	const hidden = `style="position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0"`
	for name, c := range map[string]struct{ html, row string }{
		"a caption that passes the click on": {
			`<div id="c" onclick="">It</div><div role="combobox" aria-labelledby="c" onclick="log('it')">Free</div>`, "combobox It",
		},
		"a box around a field and its unit": {
			`<div onclick="log('it')" style="display:inline-flex"><input aria-label="It"><span>kg</span></div>`, "textbox It",
		},
		"a field with no size in its box": {
			`<div onclick="log('it')" style="cursor:pointer"><span>Apples</span><input role="combobox" aria-label="It" readonly style="width:0;padding:0;border:0"></div>`, "combobox It",
		},
		"a switch with no size beside its track": {
			`<div onclick="log('it')"><input type="checkbox" aria-label="It" style="width:0;height:0"><span style="cursor:pointer;padding:9px"></span></div>`, "checkbox It",
		},
		"native fields that only carry the value": {
			`<button onclick="log('it')">It</button><input aria-hidden="true" ` + hidden + `><select tabindex="-1" ` + hidden + `></select>`, "button It",
		},
		"a switch around its native input": {
			`<div role="switch" aria-label="It" onclick="log('it')" style="height:20px"><input type="checkbox" role="switch" aria-label="It" ` + hidden + `></div>`, "switch It",
		},
		"a pointer cursor around a label": {
			`<input id="c" type="checkbox" onclick="log('it')"><span style="cursor:pointer"><label for="c">It</label></span>`, "checkbox It",
		},
		"a wide item around a narrow link": {
			`<div role="menuitem"><a href="#" onclick="log('it')">It</a></div>`, "menuitem It",
		},
		"a wide item around a narrow handler": {
			`<div role="treeitem"><span onclick="log('it')">It</span></div>`, "treeitem It",
		},
		"a button that a nameless handler fills": {
			`<div role="button" aria-label="It" onclick="log('it')"><div onclick="" style="height:50px"></div></div>`, "button It",
		},
		"a grid's row and its cell": {
			`<div role="grid"><div role="row" tabindex="0"><span role="gridcell" tabindex="-1" onclick="log('it')">It</span></div></div>`, "gridcell It",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t, c.html)
			d.lists(c.row)
			d.must(d.click("It"))
			d.Expect(t, "it")
		})
	}
}

func TestARowThatHoldsAFieldIsStillItsOwnControl(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div onclick="">Teapot <input aria-label="Quantity" size="2"></div>
		<div><span id="n" onclick="" style="cursor:pointer">Kettle</span> <input aria-labelledby="n"></div>`)
	d.lists("clickable Teapot", "textbox Quantity", "clickable Kettle", "textbox Kettle")
}

func TestADrawnComboboxShowsTheChoiceInItsBox(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div onmousedown=""><span>Apples</span><input role="combobox" aria-label="Fruit" autocomplete="new-password" style="border:0;width:9px"></div>`)
	if e := d.row("Fruit"); e.Value != "Apples" {
		t.Errorf("the row is %+v", e)
	}
}
