package session_test

import (
	"testing"

	"dowser/session/page"
)

// choose selects in the element named F.
func (d *driver) choose(options ...string) error {
	d.t.Helper()
	return d.step(d.tab().Keyboard.Select(d.ctx, d.thing("F"), options...))
}

func TestSelectsAndSlidersChangeOnce(t *testing.T) {
	t.Parallel()
	d := drive(t, `<script>addEventListener('change', e => log(e.target.value))</script>
		<select aria-label="Fruit"><option>Apple pie<option disabled>Off<option>Apple<option value="p">Pear</select>
		<input aria-label="Level" type="range" step="5"><select aria-label="Many" multiple><option>A<option>B<option>C</select>`)
	for _, option := range []string{"Apple", "p", "apple PIE"} {
		d.must(d.step(d.tab().Keyboard.Select(d.ctx, d.row("Fruit"), option)))
	}
	d.must(d.typeIn("Level", "100"))
	d.must(d.typeIn("Level", "0"))
	d.must(d.step(d.tab().Keyboard.Select(d.ctx, d.row("Many"), "B", "C")))
	d.Expect(t, "Apple", "p", "Apple pie", "100", "0", "B")
	if got := d.row("Many").Value; got != "B, C" {
		t.Errorf("the list box holds %q", got)
	}
}

func TestSelectClicksThroughADrawnCombobox(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div role="combobox" aria-label="Plan" onclick="setTimeout(() => options.hidden = false, 99)">Free</div>
		<div id="options" role="listbox" hidden onclick="log(event.target.textContent)"><div role="option">Team plus</div><div role="option">Team</div></div>`)
	d.must(d.step(d.tab().Keyboard.Select(d.ctx, d.row("Plan"), "Team")))
	d.Expect(t, "Team")
}

func TestSelectWorksADropDownAndNotTheFieldHiddenInIt(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div role="listbox" aria-haspopup="true" tabindex="0" aria-label="Plan" onclick="options.hidden = !options.hidden">
		<select aria-hidden="true" style="opacity:0;position:absolute;width:1px" onchange="log('hidden')"><option>Free<option>Team</select><b id="chosen">Free</b>
		<div id="options" role="listbox" hidden><div role="option" onclick="log(chosen.textContent = 'Team')">Team</div></div></div>`)
	d.must(d.step(d.tab().Keyboard.Select(d.ctx, d.row("Plan"), "Team")))
	d.Expect(t, "Team")
	if got := d.row("Plan").Value; got != "Team" {
		t.Errorf("the drop-down holds %q", got)
	}
}

// popupOptions is a script whose show(filter) lists a combobox's options, and whose pick(option) a page defines.
const popupOptions = `<div id="list" role="listbox" onclick="list.innerHTML = ''; f.ariaExpanded = false; pick(event.target.textContent)"></div>
	<script>function show(filter = '') {
		f.ariaExpanded = true;
		list.innerHTML = ['Apple', 'Pear', 'Plum'].filter(o => o.includes(filter)).map(o => '<div role=option>' + o + '</div>').join('');
	}
	var pick = option => log(f.value = option)</script>`

func TestSelectWorksEveryKindOfList(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a datalist":             `<input aria-label="F" list="l" oninput="value.length > 3 && log(value)"><datalist id="l"><option>Apple<option>Pear</datalist>`,
		"a datalist, by a label": `<input aria-label="F" list="l" oninput="value == 'P4' && log('Pear')"><datalist id="l"><option value="P4">Pear</datalist>`,
		"a list box":             `<ul role="listbox" aria-label="F" onclick="event.target.ariaSelected = true; log(event.target.textContent)"><li role="option">Apple<li role="option">Pear</ul>`,
		"options on typing":      `<input id="f" role="combobox" aria-label="F" oninput="setTimeout(show, 80, value)">` + popupOptions,
		"options on an arrow":    `<input id="f" role="combobox" readonly aria-label="F" onkeydown="event.key == 'ArrowDown' && show()">` + popupOptions,
		"a search field in the popup": `<button id="f" role="combobox" aria-label="F" onclick="q.hidden = false; q.focus()">Any</button>
			<input id="q" hidden oninput="show(value)">` + popupOptions + `<script>pick = option => log(f.textContent = option)</script>`,
		"a choice that becomes a chip": `<input id="f" role="combobox" aria-label="F" onclick="show()">` + popupOptions + addButton +
			`<script>pick = option => log(add(option).textContent)</script>`,
		"a select that is drawn anew": `<div onchange="log(event.target.value); innerHTML = '<select id=s><option>Apple<option selected>Pear</select>'">
			<select id="s" aria-label="F"><option>Apple<option>Pear</select></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, html)
			d.must(d.choose("Pear"))
			d.Expect(t, "Pear")
		})
	}
}

func TestSelectFailsIfTheChoiceDoesNotHold(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"at once":         `<select aria-label="F" onchange="value = 'Apple'"><option>Apple<option>Pear</select>`,
		"after a request": `<select aria-label="F" onchange="fetch('/slow?ms=50').then(() => value = 'Apple')"><option>Apple<option>Pear</select>`,
		"drawn anew":      `<div onchange="innerHTML = innerHTML"><select id="s" aria-label="F"><option>Apple<option>Pear</select></div>`,
		"a list box":      `<ul role="listbox" aria-label="F"><li role="option" aria-selected="true">Apple<li role="option">Pear</ul>`,
		"a combobox":      `<input id="f" role="combobox" aria-label="F" value="Apple" onclick="show()">` + popupOptions + `<script>pick = () => {}</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, html)
			d.fails(d.choose("Pear"), page.NotEditable, "did not hold", `"Apple"`)
		})
	}
}

func TestSelectFailsIfAListBoxIgnoresTheClick(t *testing.T) {
	t.Parallel()
	d := drive(t, `<ul role="listbox" aria-label="F"><li role="option">Apple<li role="option">Pear</ul>`)
	d.fails(d.choose("Pear"), page.NotEditable, "nothing changed")
}

func TestSelectChoosesSeveralInAListBox(t *testing.T) {
	t.Parallel()
	for name, onclick := range map[string]string{
		"where a click toggles":  ``,
		"where a click replaces": `if (!event.ctrlKey && !event.metaKey) for (const o of children) o.ariaSelected = false;`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := drive(t, `<ul role="listbox" aria-label="F" aria-multiselectable="true" onclick="`+onclick+`event.target.ariaSelected = event.target.ariaSelected != 'true'">
				<li role="option" aria-selected="true">A<li role="option">B<li role="option">C</ul>`)
			d.must(d.choose("B", "C"))
			for label, want := range map[string]bool{"A": false, "B": true, "C": true} {
				if d.row(label).States.Has(page.Selected) != want {
					t.Errorf("%s is %v", label, d.row(label).States.Names())
				}
			}
		})
	}
}

func TestAMissingOptionLeavesAComboboxAsItWas(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input id="f" role="combobox" aria-label="F" value="Apple" onclick="show()" oninput="show(value)">`+popupOptions)
	d.fails(d.impatient().choose("Fig"), page.NotFound, `"Apple", "Pear", "Plum"`)
	if got := d.row("F").Value; got != "Apple" {
		t.Errorf("it holds %q", got)
	}
}
