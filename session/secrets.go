package session

import (
	"context"

	"dowser/session/page"
)

// FieldContents reads a text field, even a secret one, and the boxes after it if
// it is one of a split code. It returns nothing for a field that cannot be read.
func (t *Reader) FieldContents(ctx context.Context, e page.Element) []page.Field {
	var read []struct {
		page.Field
		Node int32
	}
	w, err := t.worldOf(e.Ref)
	if err != nil || w.call(ctx, &read, "fieldContents", e.Ref.Node) != nil {
		return nil
	}
	fields := make([]page.Field, len(read))
	for i, field := range read {
		field.Ref, field.Label = page.Ref{Doc: e.Ref.Doc, Node: field.Node}, e.Name
		fields[i] = field.Field
	}
	return fields
}
