package selector

import (
	"slices"
	"strings"
)

// Segment is a stretch of a selector after which it can be cut short: one of its
// parts, or a piece of one, such as a class or an XPath predicate.
type Segment struct {
	of   *Selector
	part int
	// from and to bound the piece in the part's Source. For a role, to is 0 before its conditions.
	from, to int
	whole    bool
}

// Segments lists the selector's segments in order.
func (s *Selector) Segments() []Segment {
	var segments []Segment
	for i, p := range s.Parts {
		if p.enters() {
			continue
		}
		from := 0
		for _, cut := range p.cuts {
			if cut < len(p.Source) && cut > from {
				segments = append(segments, Segment{of: s, part: i, from: from, to: cut})
				from = cut
			}
		}
		if p.Kind == KindRole && (p.Text != nil || p.States != nil) {
			segments = append(segments, Segment{of: s, part: i})
		}
		segments = append(segments, Segment{of: s, part: i, from: from, to: len(p.Source), whole: true})
	}
	return segments
}

// Prefix returns the selector up to and including the segment, spelled as it was written if that can be done.
func (seg Segment) Prefix() *Selector {
	s := seg.of
	whole := s.Parts[seg.part]
	last := whole
	switch {
	case seg.whole:
	case last.Kind == KindRole:
		last.Text, last.States = nil, nil
	case last.Kind == KindCSS:
		last = cssPart(newScanner(last.Source[:seg.to]))
	default:
		last.Source = last.Source[:seg.to]
	}
	last.Column = whole.Column
	prefix := fromParts(s.Parts[:seg.part], last)
	if s.source == "" || s.call {
		return prefix
	}
	written := s.source[:whole.end]
	if whole.Kind == KindRole && !seg.whole {
		start := strings.LastIndex(strings.ToLower(written), whole.Role+"[")
		if start < 0 || len(strings.ToLower(written)) != len(written) {
			return prefix
		}
		written = written[:start+len(whole.Role)]
	} else if strings.HasSuffix(written, whole.Source) {
		written = written[:len(written)-len(whole.Source)+seg.to]
	}
	prefix.source = written
	return prefix
}

// split returns the segment's part, with those before and after it.
func (seg Segment) split() (before []Part, own Part, after []Part) {
	return seg.of.Parts[:seg.part], seg.of.Parts[seg.part], seg.of.Parts[seg.part+1:]
}

func fromParts(head []Part, tail ...Part) *Selector {
	return &Selector{Dialect: Playwright, Parts: slices.Concat(head, tail)}
}
