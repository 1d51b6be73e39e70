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
	return t.tab.Keyboard.FieldOf(ctx, e)
}

type (
	Want     = query.Want     // SHIM
	Matching = query.Matching // SHIM
	Match    = query.Match    // SHIM
	rankings struct{}         // SHIM
)
