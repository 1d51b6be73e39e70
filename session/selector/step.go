package selector

import (
	"slices"
	"strings"
)

// Step is a point at which a selector can be cut short: after one of its parts,
// or after a piece of one, such as a class or an XPath predicate.
type Step struct {
	of   *Selector
	part int
	// from and to bound the piece in the part's Source. For a role, to is 0 before its conditions.
	from, to int
	whole    bool
}

// Steps lists the selector's steps. The last is all of it.
func (s *Selector) Steps() []Step {
	var steps []Step
	for i, p := range s.Parts {
		if p.enters() {
			continue
		}
		from := 0
		for _, cut := range p.cuts {
			if cut < len(p.Source) && cut > from {
				steps = append(steps, Step{of: s, part: i, from: from, to: cut})
				from = cut
			}
		}
		if p.Kind == KindRole && (p.Text != nil || p.States != nil) {
			steps = append(steps, Step{of: s, part: i})
		}
		steps = append(steps, Step{of: s, part: i, from: from, to: len(p.Source), whole: true})
	}
	return steps
}

// Prefix returns the selector up to and including the step.
func (st Step) Prefix() *Selector {
	s := st.of
	whole := s.Parts[st.part]
	last := whole
	switch {
	case st.whole:
	case last.Kind == KindRole:
		last.Text, last.States = nil, nil
	case last.Kind == KindCSS:
		last = cssPart(newScanner(last.Source[:st.to]))
	default:
		last.Source = last.Source[:st.to]
	}
	last.Column = whole.Column
	prefix := built(s.Parts[:st.part], last)
	if s.source == "" || s.call {
		return prefix
	}
	written := s.source[:whole.end]
	if whole.Kind == KindRole && !st.whole {
		start := strings.LastIndex(strings.ToLower(written), whole.Role+"[")
		if start < 0 || len(strings.ToLower(written)) != len(written) {
			return prefix
		}
		written = written[:start+len(whole.Role)]
	} else if strings.HasSuffix(written, whole.Source) {
		written = written[:len(written)-len(whole.Source)+st.to]
	}
	prefix.source = written
	return prefix
}

func built(head []Part, tail ...Part) *Selector {
	return &Selector{Dialect: Playwright, Parts: slices.Concat(head, tail)}
}
