package session

import (
	"context"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Overlay shows a list's numbers, the selected element and the pointer in the
// window of a headed browser. It does nothing in any other.
func (r *Reader) Overlay(ctx context.Context, list *page.Snapshot, selected page.Ref) error {
	if !r.s.opts.Headed || list == nil {
		return nil
	}
	worlds, err := r.worlds(ctx)
	if err != nil {
		return err
	}
	// Each document draws its own, so the numbers follow its scrolling by themselves.
	numbers := map[int32][][2]int32{}
	for i := range list.Elements {
		ref := list.Elements[i].Ref
		numbers[ref.Doc] = append(numbers[ref.Doc], [2]int32{ref.Node, int32(i)})
	}
	for _, w := range worlds {
		var node int32
		if selected.Doc == w.doc {
			node = selected.Node
		}
		w.send(inpage.ShowOverlay(numbers[w.doc], node))
	}
	return nil
}
