package session

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"dowser/session/page"
)

type option struct {
	Label, Value string
	Disabled     bool
}

// Select chooses options of a select, or one of a combobox that the page draws
// itself. An option is named by its label or its value, whole.
func (t *Tab) Select(ctx context.Context, e page.Element, options ...string) error {
	f, err := t.beginField(ctx, e)
	if err != nil {
		return err
	}
	return f.choose(ctx, options)
}

func (f *field) choose(ctx context.Context, wanted []string) error {
	isSelect := f.Native && f.Takes == page.TakesOption
	switch {
	case f.Takes != page.TakesOption && f.Role != "combobox" && f.element.Role != "combobox":
		return page.Errorf(page.NotEditable, "%s has no options; click it, then click what it shows", f.element)
	case len(wanted) == 0 || (len(wanted) > 1 && (!isSelect || !f.Multiple)):
		return page.Errorf(page.InvalidArgument, "%s takes one option", f.element)
	case !isSelect:
		return f.chooseByClicks(ctx, wanted[0])
	}
	indexes := make([]int, len(wanted))
	// Options are often filled in after the choice in another field.
	err := f.tab.Retry(ctx, func(ctx context.Context) error {
		var options []option
		err := f.call(ctx, &options, "optionsOf")
		for i := 0; i < len(wanted) && err == nil; i++ {
			indexes[i], err = f.findOption(options, wanted[i])
		}
		return err
	})
	if err == nil {
		_, err = f.focus(ctx)
	}
	if err != nil {
		return err
	}
	var needsKey bool
	if err := f.call(ctx, &needsKey, "chooseOptions", indexes); err != nil || !needsKey {
		return delivered(err)
	}
	if err := f.tab.pressKey(ctx, "ArrowDown"); err != nil {
		return err
	}
	f.world.post("finishChoosing", f.Node, indexes) // not awaited: the change may have started a navigation
	return nil
}

// findOption prefers a label to a value, and either to a label in another letter case.
func (f *field) findOption(options []option, wanted string) (int, error) {
	words := strings.Join(strings.Fields(wanted), " ")
	for _, matches := range []func(option) bool{
		func(o option) bool { return page.Defuse(o.Label) == words },
		func(o option) bool { return o.Value == wanted && wanted != "" },
		func(o option) bool { return strings.EqualFold(o.Label, words) },
	} {
		if at := slices.IndexFunc(options, func(o option) bool { return matches(o) && !o.Disabled }); at >= 0 {
			return at, nil
		}
		if slices.ContainsFunc(options, matches) {
			return 0, page.Errorf(page.IsDisabled, "the option %q of %s is disabled; choose another", words, f.element)
		}
	}
	const shown = 12
	var labels []string
	for _, o := range options[:min(len(options), shown)] {
		labels = append(labels, strconv.Quote(page.Shorten(page.Defuse(o.Label), 40)))
	}
	if len(options) > shown {
		labels = append(labels, "and "+strconv.Itoa(len(options)-shown)+" more")
	}
	if len(labels) == 0 {
		labels = []string{"none"}
	}
	return 0, page.Errorf(page.NotFound, "%s has no option %q; it has %s", f.element, page.Shorten(words, 80), strings.Join(labels, ", "))
}

// chooseByClicks opens a combobox, and clicks the option among those that this shows.
func (f *field) chooseByClicks(ctx context.Context, wanted string) error {
	t := f.tab
	before := t.List(ctx, false)
	if now, _ := before.Find(f.element.Ref); now.States.Has(page.Expanded) {
		before = nil
	} else if _, err := t.click(ctx, f.element, Click{}); err != nil {
		return err
	}
	var chosen page.Element
	err := t.Retry(ctx, func(ctx context.Context) error {
		if err := t.catchBreath(ctx); err != nil {
			return err
		}
		list := t.List(ctx, false)
		shown := list.Elements
		if before != nil {
			shown = page.Compare(before, list).Added
		}
		// A widget that draws only the options in view gives them no role.
		marked := slices.DeleteFunc(slices.Clone(shown), func(e page.Element) bool { return e.Role != "option" })
		if len(marked) > 0 || before == nil {
			shown = marked
		}
		options := make([]option, len(shown))
		for i, e := range shown {
			options[i] = option{Label: e.Name, Disabled: e.States.Has(page.Disabled)}
		}
		at, err := f.findOption(options, wanted)
		if err == nil {
			chosen = shown[at]
		}
		return err
	})
	if err == nil {
		_, err = t.click(ctx, chosen, Click{})
	}
	return err
}
