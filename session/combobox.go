package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
)

// popup is the list of options that a combobox shows.
type popup struct {
	*field
	// before is the page with the combobox closed, or nil if it was open already.
	before *page.Snapshot
	rows   []page.Element
	// missing is the last error that named some options. Typing may then filter them all away.
	missing error
}

// chooseInPopup opens a combobox and clicks an option. Options come with a click, with an arrow key or with typing,
// so it tries those in turn.
func (f *field) chooseInPopup(ctx context.Context, wanted string) error {
	t := f.tab
	start := t.Reader.List(ctx, false)
	p := &popup{field: f}
	original, _ := t.Reader.Detail(ctx, page.Element{Ref: page.Ref{Doc: f.element.Ref.Doc, Node: f.Node}}) // if it has gone, the click says so
	if !f.rowIn(start).States.Has(page.Expanded) {
		p.before = start
		if _, err := t.Mouse.click(ctx, f.element, Click{}); err != nil {
			return err
		}
	}
	chosen, err := p.find(ctx, wanted)
	if page.IsKind(err, page.NotFound) && len(p.rows) == 0 && f.holdKeys(ctx, "", false) == nil {
		if err = f.pressKey(ctx, "ArrowDown"); err == nil {
			chosen, err = p.find(ctx, wanted)
		}
	}
	var typedIn *field
	if page.IsKind(err, page.NotFound) {
		if typedIn = p.searchField(ctx); typedIn != nil {
			if _, err := typedIn.replace(ctx, wanted); err != nil {
				return err
			}
		}
		err = t.Retry(ctx, func(ctx context.Context) (err error) {
			chosen, err = p.find(ctx, wanted)
			return err
		})
	}
	if err != nil {
		if typedIn == f {
			_, _ = f.replace(ctx, original.Value) // what it held; the missing option is the error
		}
		if p.before != nil && f.rowIn(t.Reader.List(ctx, false)).States.Has(page.Expanded) {
			_ = f.pressKey(ctx, "Escape") // to leave it closed, as it was
		}
		return err
	}
	if _, err := t.Mouse.click(ctx, chosen, Click{}); err != nil {
		return err
	}
	return p.check(ctx, start, chosen)
}

// rowIn returns the field's row, or that of the element which stands for it.
func (f *field) rowIn(list *page.Snapshot) page.Element {
	if row, listed := list.Find(page.Ref{Doc: f.element.Ref.Doc, Node: f.Node}); listed {
		return row
	}
	row, _ := list.Find(f.element.Ref)
	return row
}

// searchField returns the field that narrows the options down: the combobox, or the one that its popup has focused.
func (p *popup) searchField(ctx context.Context) *field {
	if p.Text && !p.ReadOnly {
		return p.field
	}
	focused := p.tab.Keyboard.Focused(ctx)
	if _, old := p.before.Find(focused.Ref); old || focused.Takes != page.TakesText {
		return nil
	}
	search, _ := p.tab.Keyboard.inspect(ctx, focused) // if it has gone, the options are as they are
	return search
}

// find looks for an option among the rows that have come.
func (p *popup) find(ctx context.Context, wanted string) (page.Element, error) {
	if err := p.settle(ctx); err != nil {
		return page.Element{}, err
	}
	list := p.tab.Reader.List(ctx, false)
	p.rows = list.Elements
	if p.before != nil {
		diff := page.Compare(p.before, list)
		p.rows = slices.Concat(diff.Added, diff.Changed)
	}
	// A widget that draws only the options in view gives them no role, so then any new row may be one.
	marked := p.before == nil || slices.ContainsFunc(p.rows, func(e page.Element) bool { return e.Role == "option" })
	p.rows = slices.DeleteFunc(slices.Clone(p.rows), func(e page.Element) bool {
		_, old := p.before.Find(e.Ref)
		return e.Role != "option" && (marked || old)
	})
	options := make([]inpage.Option, len(p.rows))
	for i, e := range p.rows {
		options[i] = inpage.Option{Label: e.Name, Disabled: e.States.Has(page.Disabled)}
	}
	at, err := p.findOption(ctx, options, wanted)
	if err == nil {
		return p.rows[at], nil
	}
	if marked && len(p.rows) > 0 {
		p.missing = err
	}
	return page.Element{}, cmp.Or(p.missing, err)
}

// check judges a choice by what the combobox shows. That need not be the option's label: it may be a code, or
// nothing, with the choice beside it as a chip.
func (p *popup) check(ctx context.Context, start *page.Snapshot, chosen page.Element) error {
	_ = p.settle(ctx) // whatever ends this wait, Settle reports
	list := p.tab.Reader.List(ctx, false)
	was, now := p.rowIn(start), p.rowIn(list)
	shown := strings.ToLower(now.Value)
	isOther := func(e page.Element) bool { return e.Name != chosen.Name && strings.EqualFold(e.Name, now.Value) }
	switch option, _ := list.Find(chosen.Ref); {
	case now.Ref == (page.Ref{}), p.Multiple && option.States.Has(page.Selected|page.Checked):
		return nil
	case now.Value != "" && slices.ContainsFunc(p.rows, isOther):
		return p.errUndone(now.Value)
	case shown != "" && (now.Value != was.Value || chosen.States.Has(page.Selected) || strings.Contains(shown, strings.ToLower(chosen.Name))):
		return nil
	}
	diff := page.Compare(start, list)
	diff.Changed = slices.DeleteFunc(diff.Changed, func(e page.Element) bool { return e.Ref == now.Ref && e.Name == was.Name })
	switch {
	case !diff.Empty():
		return nil
	case now.Value == "":
		return p.errUndone()
	}
	return p.errUndone(now.Value)
}
