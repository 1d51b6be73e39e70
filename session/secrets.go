package session

import (
	"context"

	"dowser/session/inpage"
	"dowser/session/page"
)

// FieldContents reads a text field, even a secret one, and the boxes after it if
// it is one of a split code. It returns nothing for a field that cannot be read.
func (r *Reader) FieldContents(ctx context.Context, e page.Element) []page.Field {
	w, err := r.worldOf(e.Ref)
	if err != nil {
		return nil
	}
	read, _ := w.ask(ctx, inpage.FieldContents(e.Ref.Node)) // a failure reads no fields
	var fields []page.Field
	for _, field := range read {
		field.Ref, field.Label = page.Ref{Doc: e.Ref.Doc, Node: field.Node}, e.Name
		fields = append(fields, field.Field)
	}
	return fields
}
