package session

import (
	"context"
	"regexp"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
)

// block is a piece of a page's text, with its document.
type block struct {
	inpage.Block
	world *world
}

// readTimeoutFactor lengthens the wait for an answer, since a large page's text takes longer than any other call.
const readTimeoutFactor = 3

// longestQuoted is the most characters of a searched text that a message quotes.
const longestQuoted = 80

func (w *world) blocks(ctx context.Context) (blocks []block, err error) {
	own, err := w.askWithin(ctx, readTimeoutFactor*w.renderer.tab.s.opts.answerTimeout(), inpage.ReadBlocks())
	for _, b := range own {
		if b.Text != "" {
			blocks = append(blocks, block{Node: b.Node, Text: page.Defuse(b.Text), world: w})
		} else if child, _ := w.child(ctx, b.Node); child != nil { // a frame that does not answer has no text
			inner, _ := child.blocks(ctx)
			blocks = append(blocks, inner...)
		}
	}
	return blocks, err
}

func (r *Reader) blocks(ctx context.Context) ([]block, error) {
	top, err := r.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	return top.blocks(ctx)
}

// Text returns the text that the page shows, a block an entry, frames and shadow roots included.
func (r *Reader) Text(ctx context.Context) ([]string, error) {
	blocks, err := r.blocks(ctx)
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = b.Text
	}
	return texts, err
}

// Found is a place where [Reader.Find] found its text.
type Found struct {
	Element page.Element
	Excerpt string
	// Total is how many blocks of the page hold the text.
	Total int
}

// Find scrolls to a block that holds the text, in any letter case, after skipping that many others.
func (r *Reader) Find(ctx context.Context, text string, skip int) (Found, error) {
	words := strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(words))
	if err != nil || words == "" {
		return Found{}, page.Errorf(page.InvalidArgument, "give a few words to find")
	}
	blocks, err := r.blocks(ctx)
	if err != nil {
		return Found{}, err
	}
	var found Found
	var match block
	for _, b := range blocks {
		if at := pattern.FindStringIndex(b.Text); at != nil {
			if found.Total == skip {
				match, found.Excerpt = b, excerpt(b.Text, at[0])
			}
			found.Total++
		}
	}
	switch {
	case found.Total == 0:
		return found, page.Errorf(page.NotFound, "the page does not show %q", page.Shorten(words, longestQuoted))
	case match.world == nil:
		return found, page.Errorf(page.NotFound, "the page shows %q in %d places, so %d cannot be skipped",
			page.Shorten(words, longestQuoted), found.Total, skip)
	}
	node, err := match.world.ask(ctx, inpage.NarrowTo(match.Node, words))
	if err != nil {
		return found, err
	}
	elements, err := match.world.elements(ctx, []int32{node})
	if err != nil {
		return found, err
	}
	found.Element = elements[0]
	return found, r.Mouse.ScrollTo(ctx, found.Element)
}

// excerpt returns the text around a place in it.
func excerpt(text string, at int) string {
	const before, length = 60, 200
	if at > before {
		text = "…" + strings.ToValidUTF8(text[at-before:], "")
	}
	return page.Shorten(text, length)
}
