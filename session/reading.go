package session

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"dowser/session/page"
)

// block is a piece of a page's text, and the element that it is in.
type block struct {
	world *world
	node  int32
	text  string
}

func (w *world) blocks(ctx context.Context) ([]block, error) {
	var entries [][]json.RawMessage
	if err := w.callWithin(ctx, 3*w.renderer.tab.s.opts.answerTimeout(), &entries, "readBlocks"); err != nil {
		return nil, err
	}
	blocks := make([]block, 0, len(entries))
	for _, entry := range entries {
		b := block{world: w}
		if err := json.Unmarshal(entry[0], &b.node); err != nil {
			return nil, err
		}
		if len(entry) == 1 {
			if child, _ := w.child(ctx, b.node); child != nil { // a frame that does not answer has no text
				inner, _ := child.blocks(ctx)
				blocks = append(blocks, inner...)
			}
			continue
		}
		if err := json.Unmarshal(entry[1], &b.text); err != nil {
			return nil, err
		}
		b.text = page.Defuse(b.text)
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func (t *Reader) blocks(ctx context.Context) ([]block, error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	return top.blocks(ctx)
}

// Text returns the text that the page shows, a block an entry, frames and shadow roots included.
func (t *Reader) Text(ctx context.Context) ([]string, error) {
	blocks, err := t.blocks(ctx)
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = b.text
	}
	return texts, err
}

// Found is a place where [Tab.Find] found its text.
type Found struct {
	Element page.Element
	Excerpt string
	// Total is how many blocks of the page hold the text.
	Total int
}

// Find scrolls to a block that holds the text, in any letter case, after skipping that many others.
func (t *Reader) Find(ctx context.Context, text string, skip int) (Found, error) {
	words := strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(words))
	if err != nil || words == "" {
		return Found{}, page.Errorf(page.InvalidArgument, "give a few words to find")
	}
	blocks, err := t.blocks(ctx)
	if err != nil {
		return Found{}, err
	}
	var found Found
	var match block
	for _, b := range blocks {
		if at := pattern.FindStringIndex(b.text); at != nil {
			if found.Total == skip {
				match, found.Excerpt = b, excerpt(b.text, at[0])
			}
			found.Total++
		}
	}
	switch {
	case found.Total == 0:
		return found, page.Errorf(page.NotFound, "the page does not show %q", page.Shorten(words, 80))
	case match.world == nil:
		return found, page.Errorf(page.NotFound, "the page shows %q in %d places, so %d cannot be skipped",
			page.Shorten(words, 80), found.Total, skip)
	}
	var node int32
	if err := match.world.call(ctx, &node, "narrowTo", match.node, words); err != nil {
		return found, err
	}
	elements, err := match.world.elements(ctx, []int32{node})
	if err != nil {
		return found, err
	}
	found.Element = elements[0]
	return found, t.Mouse.ScrollTo(ctx, found.Element)
}

// excerpt returns the text around a place in it.
func excerpt(text string, at int) string {
	const before, length = 60, 200
	if at > before {
		text = "…" + strings.ToValidUTF8(text[at-before:], "")
	}
	return page.Shorten(text, length)
}
