package picture

// A cell is as a rule larger than a letter of the page, often by three times,
// so not every word can be drawn. Laying out decides which are, and where:
//
//  1. Each run of words, with its element's number in front, is a piece.
//  2. Pieces that touch on one line of the page are joined into a phrase.
//  3. Phrases claim their rows, the most useful first. One whose place is taken
//     tries the next row, and is otherwise left out.
//  4. A phrase has the room up to the next in its row. Its longest pieces are
//     cut until it fits; numbers are never cut.
//
// A number always stays with its own words, so it never seems to belong to a
// neighbour. The cost is quadratic in the words in sight, which are few.

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"dowser/session"
	"dowser/session/page"
)

// linePiece is a number, some words, or both.
type linePiece struct {
	run          session.Run
	number, text string
	// owner is the listed element that the piece belongs to, if any.
	owner page.Ref
	// spaced says that a space separates the piece from the one before.
	spaced bool
	cells  image.Rectangle
}

// linePhrase is a stretch of one line of the page.
type linePhrase struct {
	pieces   []linePiece
	rank     float64
	col, row int
}

// A phrase's rank is the height of its letters, plus these.
const (
	rankNumbered = 1e4
	rankSelected = 1e5
)

const (
	// A gap in a phrase is a space from narrowestSpace pixels, up to widestSpace times the letters' height.
	narrowestSpace, widestSpace = 2, 0.6
	// tallBox is the height in cells from which a number goes to its box's top.
	tallBox = 3
)

func (p Picture) layOut(grid cellGrid, numbers map[page.Ref]int) []linePiece {
	var placed []linePiece
	for _, row := range grid.claimRows(p.phrases(grid, p.pieces(grid, numbers))) {
		slices.SortFunc(row, func(a, b *linePhrase) int { return cmp.Compare(a.col, b.col) })
		for i, phrase := range row {
			end := grid.cols
			if i+1 < len(row) {
				end = row[i+1].col - 1
			}
			placed = phrase.cutAndPlace(placed, end-phrase.col)
		}
	}
	return placed
}

// pieces puts each number before the first words of its element, or alone in
// the element's box if it has none.
func (p Picture) pieces(grid cellGrid, numbers map[page.Ref]int) []linePiece {
	pieces := make([]linePiece, 0, len(p.View.Runs)+len(numbers))
	waiting := maps.Clone(numbers)
	for _, run := range p.View.Runs {
		piece := linePiece{run: run, text: run.Text, owner: run.Within}
		for _, listed := numbers[piece.owner]; !listed && piece.owner != (page.Ref{}); _, listed = numbers[piece.owner] {
			piece.owner = p.View.Boxes[piece.owner].Within
		}
		if number, first := waiting[piece.owner]; first {
			piece.number = strconv.Itoa(number)
			delete(waiting, piece.owner)
		}
		pieces = append(pieces, piece)
	}
	for _, number := range slices.Sorted(maps.Values(waiting)) {
		ref := p.List.Elements[number].Ref
		corner := p.View.Boxes[ref].Rect
		if corner.H > tallBox*grid.cellH {
			corner.H = grid.cellH
		}
		corner.W = min(corner.W, corner.H)
		pieces = append(pieces, linePiece{run: session.Run{Rect: corner}, number: strconv.Itoa(number), owner: ref})
	}
	return pieces
}

// phrases joins pieces, and returns the phrases with the most useful first.
func (p Picture) phrases(grid cellGrid, pieces []linePiece) []*linePhrase {
	slices.SortStableFunc(pieces, func(a, b linePiece) int { return cmp.Compare(a.run.Rect.X, b.run.Rect.X) })
	var phrases []*linePhrase
	for _, piece := range pieces {
		r := piece.run.Rect
		i := slices.IndexFunc(phrases, func(phrase *linePhrase) bool { return phrase.continuesAt(r) })
		if i < 0 {
			i = len(phrases)
			phrases = append(phrases, &linePhrase{col: grid.startOf(piece), row: grid.row(r.Y + r.H/2)})
		} else {
			piece.spaced = r.X-phrases[i].right() >= narrowestSpace || phrases[i].last().text == ""
		}
		rank := r.H
		if piece.number != "" {
			rank += rankNumbered
			if piece.owner == p.Selected {
				rank += rankSelected
			}
		}
		phrases[i].pieces, phrases[i].rank = append(phrases[i].pieces, piece), max(phrases[i].rank, rank)
	}
	slices.SortStableFunc(phrases, func(a, b *linePhrase) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.middle(), b.middle()))
	})
	return phrases
}

// startOf returns the column of a phrase's first piece. A number goes to the
// left of its words, where most controls have padding.
func (g cellGrid) startOf(piece linePiece) int {
	col := g.col(piece.run.Rect.X)
	if piece.text != "" {
		col -= len(piece.number)
	}
	return max(0, min(col, g.cols-len(piece.number)))
}

func (f *linePhrase) last() *linePiece { return &f.pieces[len(f.pieces)-1] }
func (f *linePhrase) left() float64    { return f.pieces[0].run.Rect.X }
func (f *linePhrase) right() float64   { return f.last().run.Rect.X + f.last().run.Rect.W }
func (f *linePhrase) middle() float64  { return f.last().run.Rect.Y + f.last().run.Rect.H/2 }

// continuesAt reports whether r is on the phrase's line, and at most a wide space after it.
func (f *linePhrase) continuesAt(r page.Rect) bool {
	gap := r.X - f.right()
	return gap > -narrowestSpace && gap < r.H*widestSpace && math.Abs(f.middle()-r.Y-r.H/2) < r.H/3
}

// claimRows returns the phrases that each row takes.
func (g cellGrid) claimRows(phrases []*linePhrase) [][]*linePhrase {
	rows := make([][]*linePhrase, g.rows)
	// claim returns the phrase that is in the way, if any.
	claim := func(phrase *linePhrase) *linePhrase {
		if i := slices.IndexFunc(rows[phrase.row], phrase.collides); i >= 0 {
			return rows[phrase.row][i]
		}
		rows[phrase.row] = append(rows[phrase.row], phrase)
		return nil
	}
	var displaced []*linePhrase
	for _, phrase := range phrases {
		if holder := claim(phrase); holder != nil {
			phrase.row += cmp.Compare(math.Round(phrase.middle()-holder.middle()), 0)
			displaced = append(displaced, phrase)
		}
	}
	for _, phrase := range displaced {
		if phrase.row >= 0 && phrase.row < g.rows {
			claim(phrase)
		}
	}
	return rows
}

// collides reports whether two phrases cannot share a row: one is above the
// other on the page, or the left one would have no room for its first number.
func (f *linePhrase) collides(other *linePhrase) bool {
	first, second := f, other
	if other.col < f.col {
		first, second = other, f
	}
	stacked := f.left() < other.right() && other.left() < f.right()
	return stacked || second.col <= first.col+max(1, len(first.pieces[0].number))
}

// cutAndPlace cuts the phrase to room cells, and appends its pieces to placed.
func (f *linePhrase) cutAndPlace(placed []linePiece, room int) []linePiece {
	widths := make([]int, len(f.pieces))
	for i := range f.pieces {
		widths[i] = ansi.StringWidth(f.pieces[i].text)
	}
	limit := min(room, slices.Max(widths))
	for limit > 0 && f.width(widths, limit) > room {
		limit--
	}
	col := f.col
	for _, piece := range f.pieces {
		// A cut is always marked, or 1290 would read as 12.
		if piece.text = ansi.Truncate(piece.text, limit, "…"); limit == 0 {
			piece.text = ""
		}
		width := len(piece.number) + ansi.StringWidth(piece.text)
		piece.spaced = col > f.col && (piece.spaced || limit == 0)
		start := col
		if piece.spaced {
			start++
		}
		if width > 0 && start+width <= f.col+room {
			col = start + width
			piece.cells = image.Rect(start, f.row, col, f.row+1)
			placed = append(placed, piece)
		}
	}
	return placed
}

// width returns the cells that the phrase needs if no piece has more than limit cells of words.
func (f *linePhrase) width(widths []int, limit int) int {
	total := 0
	for i := range f.pieces {
		total += len(f.pieces[i].number) + min(widths[i], limit)
		if f.pieces[i].spaced {
			total++
		}
	}
	return total
}
