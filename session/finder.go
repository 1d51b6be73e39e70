package session

import (
	"context"
	"encoding/json"

	"dowser/session/page"
	"dowser/session/query"
)

// searchedTab is a tab as package query needs it.
type searchedTab struct{ *Tab }

func (t searchedTab) Documents(ctx context.Context) ([]*query.Document, error) {
	worlds, err := t.worlds(ctx)
	documents := make([]*query.Document, len(worlds))
	byWorld := map[*world]*query.Document{}
	for i, w := range worlds {
		decodeRow := func(line string) page.Element { return w.decodeRow(line).Element }
		documents[i] = &query.Document{ID: w.doc, Parent: byWorld[w.parent], Owner: w.owner, Call: w.ask[json.RawMessage], DecodeRow: decodeRow}
		byWorld[w] = documents[i]
	}
	return documents, err
}

func (t searchedTab) Version() (uint64, bool) { return t.s.changes.version() }
