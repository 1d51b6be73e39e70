package session

import (
	"context"

	"dowser/session/page"
	"dowser/session/query"
)

type Finder struct { // SHIM: Tab.Finder is to be a *query.Finder
	*query.Finder
	tab *Tab
}

func (t *Finder) FieldOf(ctx context.Context, e page.Element) page.Element { // SHIM: Keyboard.FieldOf
	if f, err := t.tab.Keyboard.inspect(ctx, e); err == nil {
		if rows, _ := f.world.elements(ctx, []int32{f.Node}); len(rows) == 1 && rows[0].Ref.Node != 0 {
			return rows[0]
		}
	}
	return e
}

type (
	Want     = query.Want     // SHIM
	Matching = query.Matching // SHIM
	Match    = query.Match    // SHIM
	rankings struct{}         // SHIM
)
