package selector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// pathBelow spells what follows the ancestor at a level on the way down to the subject.
// intoShadow joins a host to the first element inside its shadow root.
func (s *Subject) pathBelow(level int, intoShadow string) string {
	var path strings.Builder
	for _, node := range slices.Backward(s.Ancestry[:level]) {
		combinator := " > "
		if node.TopOfShadow {
			combinator = intoShadow
		}
		path.WriteString(combinator + node.tagCSS())
		if node.Position > 0 {
			fmt.Fprintf(&path, ":nth-of-type(%d)", node.Position)
		}
	}
	return path.String()
}

// numberedID returns the CSS for an id such as order-417, which is likelier to last than a position.
func (s *Subject) numberedID(level int) string {
	id := s.Ancestry[level].Attributes["id"]
	if looksGenerated(id) || isCounted(id) || s.isRowPosition(id, level) {
		return ""
	}
	return idCSS(id)
}

// byPosition uses one :nth-of-type: among the subject's siblings, or else among those of the nearest ancestor for which that will do.
func (s *Subject) byPosition() []Proposal {
	proposals, inner := propose(s.numberedID(0)), s.innerProposals()
	for level, node := range s.Ancestry[:min(len(s.Ancestry)-1, mostScopeLevels)] {
		if node.Position == 0 || node.TopOfShadow {
			continue
		}
		parent := s.Ancestry[level+1]
		css := fmt.Sprintf("%s > %s:nth-of-type(%d)", cmp.Or(parent.stableID(), parent.kindCSS()), node.kindCSS(), node.Position)
		if level == 0 {
			proposals = append(proposals, propose(css)...)
		} else {
			proposals = append(proposals, container{locator: locatorCall(css), level: level}.join(inner)...)
		}
	}
	return proposals
}

// byPath goes down from the nearest ancestor that has an id, or else from the
// top. One of these always passes, but for a path that is past [MaxLength].
func (s *Subject) byPath() []Proposal {
	var paths []string
	for _, intoShadow := range []string{" > ", "::shadow > "} {
		for level, node := range s.Ancestry {
			start := s.numberedID(level)
			if node.Tag == "body" || level == len(s.Ancestry)-1 {
				start = node.tagCSS()
			}
			if start != "" && (len(paths) <= mostScopeLevels || level == len(s.Ancestry)-1) {
				paths = append(paths, start+s.pathBelow(level, intoShadow))
			}
		}
		if !s.inShadow() {
			break
		}
		// A host's children and those of its shadow root share paths. Playwright can only tell them apart by counting.
		if whole := paths[len(paths)-1]; intoShadow == " > " {
			paths = append(paths, locatorCall(whole)+".first()", locatorCall(whole)+".last()")
		}
	}
	return propose(paths...)
}

// byXPath proposes nothing inside a shadow root, which other tools' XPath does not enter.
func (s *Subject) byXPath() []Proposal {
	if s.inShadow() {
		return nil
	}
	node := s.Ancestry[0]
	var proposals []Proposal
	if node.stableID() != "" {
		proposals = propose("//" + node.tagXPath() + "[@id=" + xpathString(node.Attributes["id"]) + "]")
	}
	if pattern := patternFor(s.Text); pattern != nil && pattern.isExact() {
		proposals = append(proposals, ownText(propose("//"+node.tagXPath()+"[normalize-space()="+xpathString(s.Text)+"]"))...)
	}
	path := ""
	for _, node := range s.Ancestry {
		if node.stableID() != "" && path != "" && len(proposals) < mostScopeLevels {
			proposals = append(proposals, propose("//*[@id="+xpathString(node.Attributes["id"])+"]"+path)...)
		}
		if node.Position > 0 {
			path = fmt.Sprintf("[%d]%s", node.Position, path)
		}
		path = "/" + node.tagXPath() + path
	}
	return append(proposals, propose("/"+path)...) // Playwright reads a single slash as CSS
}

func (n Node) tagXPath() string {
	if n.Foreign || !plainName.MatchString(n.Tag) {
		return "*[local-name()=" + xpathString(n.Tag) + "]"
	}
	return n.Tag
}

// xpathString quotes a text for XPath, which has no escapes. One that cannot be
// quoted or shown safely gives "", which does not parse.
func xpathString(text string) string {
	for _, quote := range []string{`"`, "'"} {
		if !strings.Contains(text, quote) && !strings.ContainsFunc(text, isUnprintable) {
			return quote + text + quote
		}
	}
	return ""
}
