package query

import (
	"context"
	"encoding/json"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Tab is what a [Finder] needs of a browser's tab.
type Tab interface {
	// Documents returns the page's and then those of its frames, each after the one around it.
	Documents(ctx context.Context) ([]*Document, error)
	// Retry repeats an attempt until it succeeds, or the wait for an element runs out.
	Retry(ctx context.Context, attempt func(context.Context) error) error
	// Version numbers the page's last change. Only if watched is set is the next change sure to raise it.
	Version() (version uint64, watched bool)
}

// Document is a page, or a frame in it.
type Document struct {
	// ID is the Ref.Doc of its nodes.
	ID int32
	// Parent is the document around this one, if any, and Owner the node there that holds it.
	Parent *Document
	Owner  int32
	// Call runs an in-page function. Its error is of kind stale if the document has gone.
	Call func(context.Context, inpage.Call[json.RawMessage]) (json.RawMessage, error)
	// DecodeRow reads an encoded row. That of a node which has left the page has a zero Ref.
	DecodeRow func(line string) page.Element
}

func (d *Document) ask[T any](ctx context.Context, call inpage.Call[T]) (answer T, err error) {
	raw, err := d.Call(ctx, inpage.Call[json.RawMessage](call))
	if err == nil && raw != nil {
		err = json.Unmarshal(raw, &answer)
	}
	return answer, err
}
