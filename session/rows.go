package session

import (
	"context"
	"strconv"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
)

// row is a line of a document's scan.
type row struct {
	page.Element
	// group is the node of the group that it is in, or 0.
	group int32
}

// decodeRow reads what Row.encode writes in inpage/src/list/row.js.
func (w *world) decodeRow(line string) row {
	next := func() (field string) {
		field, line, _ = strings.Cut(line, "\t")
		return field
	}
	number := func() int32 {
		n, _ := strconv.ParseInt(next(), 10, 32) // only the line of a node that has gone has no numbers
		return int32(n)
	}
	var r row
	r.Index = page.Unlisted
	if node := number(); node != 0 {
		r.Ref = page.Ref{Doc: w.doc, Node: node}
	}
	r.Kind, r.group, r.States = page.Kind(number()), number(), page.States(number())
	r.Takes, r.Reach, r.Line = page.Takes(number()), uint16(number()), number()
	for _, field := range []*string{&r.Role, &r.Name, &r.Value, &r.Context, &r.Cover, &r.Item} {
		*field = page.Defuse(next())
	}
	return r
}

// applyChanges makes a document's rows from its old ones and what encodeChanges writes in inpage/src/list/row.js.
func (w *world) applyChanges(old []row, changes string) []row {
	if changes == "=0 "+strconv.Itoa(len(old)) {
		return old
	}
	const spare = 16 // so that a few new rows cost no second allocation
	rows := make([]row, 0, max(len(old), strings.Count(changes, "\n"))+spare)
	for line := range strings.SplitSeq(changes, "\n") {
		if run, copied := strings.CutPrefix(line, "="); copied {
			start, count, _ := strings.Cut(run, " ")
			from, _ := strconv.Atoi(start)
			n, _ := strconv.Atoi(count)
			rows = append(rows, old[from:from+n]...)
		} else if line != "" {
			// A copy, or one row that stays would keep a whole scan's text alive.
			rows = append(rows, w.decodeRow(strings.Clone(line)))
		}
	}
	return rows
}

// elements makes rows of any of w's nodes, in order. One that has left the page has a zero Ref.
func (w *world) elements(ctx context.Context, nodes []int32) ([]page.Element, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	lines, err := w.ask(ctx, inpage.DescribeNodes(nodes))
	if err != nil {
		return nil, err
	}
	elements := make([]page.Element, len(lines))
	for i, line := range lines {
		elements[i] = w.decodeRow(line).Element
	}
	return elements, nil
}
