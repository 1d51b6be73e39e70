package session

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Select chooses options of a select, a list box, a datalist, or a combobox that the page draws itself. An option is
// named by its label or its value, whole. It fails if the choice does not hold.
func (k *Keyboard) Select(ctx context.Context, e page.Element, options ...string) error {
	f, err := k.beginField(ctx, e)
	if err != nil {
		return err
	}
	return f.choose(ctx, options)
}

func (f *field) choose(ctx context.Context, wanted []string) error {
	isListBox := f.Role == "listbox" && f.Takes != page.TakesOption
	switch {
	case f.Takes != page.TakesOption && !isListBox && !f.PopsUp && f.Role != "combobox" && f.element.Role != "combobox":
		return f.element.Errorf(page.NotEditable, "has no options").Advise("click it, then click what it shows")
	case len(wanted) == 0 || (len(wanted) > 1 && !f.Multiple):
		return f.element.Errorf(page.InvalidArgument, "takes one option")
	case f.Native && f.Takes == page.TakesOption:
		return f.chooseNative(ctx, wanted)
	case isListBox:
		return f.chooseInListBox(ctx, wanted)
	case f.Listed:
		return f.chooseSuggestion(ctx, wanted[0])
	}
	return f.chooseInPopup(ctx, wanted[0])
}

func (f *field) options(ctx context.Context) ([]inpage.Option, error) {
	options, err := f.world.ask(ctx, inpage.OptionsOf(f.Node))
	if options == nil {
		return nil, orGone(err, f.element)
	}
	return options, nil
}

// awaitOptions finds the wanted ones. Options are often filled in after the choice in another field.
func (f *field) awaitOptions(ctx context.Context, wanted []string) (options []inpage.Option, indexes []int, err error) {
	indexes = make([]int, len(wanted))
	err = f.tab.Retry(ctx, func(ctx context.Context) (err error) {
		options, err = f.options(ctx)
		for i := 0; i < len(wanted) && err == nil; i++ {
			indexes[i], err = f.findOption(ctx, options, wanted[i])
		}
		return err
	})
	return options, indexes, err
}

func (f *field) chooseNative(ctx context.Context, wanted []string) error {
	options, indexes, err := f.awaitOptions(ctx, wanted)
	if err == nil {
		err = f.focus(ctx, "", false)
	}
	if err != nil {
		return err
	}
	needsKey, err := f.world.ask(ctx, inpage.ChooseOptions(f.Node, indexes))
	if err != nil {
		return delivered(err)
	}
	if needsKey {
		if err := f.pressKey(ctx, "ArrowDown"); err != nil {
			return err
		}
		f.world.send(inpage.FinishChoosing(f.Node, indexes)) // not awaited: the change may have started a navigation
	}
	return f.checkChoice(ctx, options, indexes)
}

// chooseInListBox clicks options that are always on show. Where several can be chosen, a click toggles one or
// replaces the rest; the page shows which, and in the second case the further clicks are made with a modifier.
func (f *field) chooseInListBox(ctx context.Context, wanted []string) error {
	options, indexes, err := f.awaitOptions(ctx, wanted)
	if err != nil {
		return err
	}
	var how Click
	version, _ := f.world.ask(ctx, inpage.PageVersion()) // if the page has gone, the click says so
	now := options
	for range 2 * len(options) {
		at := nextToClick(now, indexes)
		if at < 0 {
			break
		}
		rows, err := f.world.elements(ctx, []int32{now[at].Node})
		if err != nil {
			return orGone(err, f.element)
		}
		if _, err := f.tab.Mouse.click(ctx, rows[0], how); err != nil {
			return err
		}
		if !f.Multiple || f.settle(ctx) != nil {
			break
		}
		before := now
		if now, _ = f.options(ctx); len(now) != len(before) { // it has gone, or moves its options elsewhere
			break
		}
		replaces := now[at].Chosen && len(chosenLabels(now)) <= len(chosenLabels(before))
		if now[at].Chosen == before[at].Chosen && how.adds {
			break
		}
		how.adds = how.adds || replaces
	}
	if err := f.checkChoice(ctx, options, indexes); err != nil {
		return err
	}
	if later, err := f.world.ask(ctx, inpage.PageVersion()); err == nil && later == version && !options[indexes[0]].Chosen {
		return page.Errorf(page.NotEditable, "the choice did not hold: %s was clicked, and nothing changed", f.element)
	}
	return nil
}

// nextToClick is a wanted option that is not chosen, or else a chosen one that is not wanted, or -1.
func nextToClick(options []inpage.Option, wanted []int) int {
	if at := slices.IndexFunc(wanted, func(i int) bool { return !options[i].Chosen }); at >= 0 {
		return wanted[at]
	}
	for i, o := range options {
		if o.Chosen && !o.Disabled && !slices.Contains(wanted, i) {
			return i
		}
	}
	return -1
}

func chosenLabels(options []inpage.Option) (labels []string) {
	for _, o := range options {
		if o.Chosen {
			labels = append(labels, o.Label)
		}
	}
	return labels
}

// checkChoice fails if, once the page has settled, the field shows something else than the options at the indexes.
func (f *field) checkChoice(ctx context.Context, options []inpage.Option, indexes []int) error {
	_ = f.settle(ctx) // whatever ends this wait, Settle reports
	now, err := f.options(ctx)
	if err != nil {
		return delivered(err)
	}
	chosen := chosenLabels(now)
	holds := len(chosen) <= len(indexes)
	for _, i := range indexes {
		// The page may relabel what is chosen, or take it out of the list to use it.
		at := slices.IndexFunc(now, func(o inpage.Option) bool { return o.Label == options[i].Label && o.Value == options[i].Value })
		stateless := options[i].Node != 0 && !slices.ContainsFunc(now, func(o inpage.Option) bool { return o.HasState })
		holds = holds && (at < 0 || stateless || now[at].Chosen || slices.Contains(chosen, options[i].Label))
	}
	if holds {
		return nil
	}
	return f.errUndone(chosen...)
}

func (f *field) errUndone(shown ...string) error {
	return page.Errorf(page.NotEditable, "the choice did not hold: the page has left %s at %s", f.element, quoteLabels(shown))
}

// chooseSuggestion types the value of a datalist's option, as the browser's own popup would.
func (f *field) chooseSuggestion(ctx context.Context, wanted string) error {
	options, err := f.options(ctx)
	if err != nil {
		return err
	}
	typed := len(options) == 0 // the page fills the list in as it is typed into
	if typed {
		if _, err := f.replace(ctx, wanted); err != nil {
			return err
		}
	}
	options, indexes, err := f.awaitOptions(ctx, []string{wanted})
	if err != nil {
		return err
	}
	if value := options[indexes[0]].Value; !typed || value != wanted {
		_, err = f.replace(ctx, value)
	}
	return err
}

// findOption returns the index of the option that a text names: see matchOption in inpage/src/input/text.js.
func (f *field) findOption(ctx context.Context, options []inpage.Option, wanted string) (int, error) {
	words := strings.Join(strings.Fields(wanted), " ")
	shown, labels := append([]inpage.Option{}, options...), make([]string, len(options))
	for i, o := range options {
		shown[i].Label, labels[i] = page.Defuse(o.Label), o.Label
	}
	switch at, err := f.world.ask(ctx, inpage.MatchOption(shown, wanted)); {
	case err != nil:
		return 0, orGone(err, f.element)
	case at < 0:
		return 0, f.element.Errorf(page.NotFound, "has no option %q", page.Shorten(words, longestQuotedText)).Note("it has %s", quoteLabels(labels))
	case options[at].Disabled:
		return 0, page.Errorf(page.IsDisabled, "the option %q of %s is disabled", words, f.element).Advise("choose another")
	default:
		return at, nil
	}
}

// quoteLabels words some options for a message.
func quoteLabels(labels []string) string {
	const shown = 12
	var words []string
	for _, label := range labels[:min(len(labels), shown)] {
		words = append(words, quoted(label, longestQuotedLabel))
	}
	if len(labels) > shown {
		words = append(words, "and "+strconv.Itoa(len(labels)-shown)+" more")
	}
	return cmp.Or(strings.Join(words, ", "), "none")
}

// quoted is a page's text as a message shows it.
func quoted(text string, limit int) string {
	return strconv.Quote(page.Shorten(page.Defuse(text), limit))
}
