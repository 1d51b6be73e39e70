package export

import (
	"slices"
	"strings"

	"dowser/session/selector"
)

// query prints a selector for src/locate.js, which the frameworks carry that have no selectors by role, label
// or text. It returns the selectors of the frames that it enters, outermost first, and the rest.
func (p *program) query(s *selector.Selector) (frames []string, rest string) {
	for _, parts := range s.SplitAtFrames() {
		if p.bareCSS && len(parts) == 1 && parts[0].Kind == selector.KindCSS {
			frames = append(frames, p.css(parts[0]))
		} else {
			frames = append(frames, p.parts(parts))
		}
	}
	return frames[:len(frames)-1], frames[len(frames)-1]
}

// parts prints a map for each part.
func (p *program) parts(parts []selector.Part) string {
	var printed []string
	for i, part := range parts {
		// A filter by text reads best in the map of the search that it narrows.
		if part.Kind == selector.KindHasText && i > 0 && (parts[i-1].Kind == selector.KindRole || parts[i-1].Kind == selector.KindCSS) {
			printed[len(printed)-1] += ", " + p.fields(part)
		} else {
			printed = append(printed, p.fields(part))
		}
	}
	return p.mapOpen + strings.Join(printed, "}, "+p.mapOpen) + "}"
}

func field(key, value string) string { return `"` + key + `": ` + value }

func (p *program) flag(on bool) string { return either(on, p.yes, p.no) }

func (p *program) fields(part selector.Part) string {
	kind, not := string(part.Kind), either(part.Not, "Not", "")
	switch part.Kind {
	case selector.KindCSS:
		return field(kind, p.css(part))
	case selector.KindXPath:
		return field(kind, p.quote(part.Source))
	case selector.KindText, selector.KindLabel, selector.KindLink:
		if part.Text.Mode == selector.OwnText {
			return field("ownText", p.quote(part.Text.Text))
		}
		return field(kind, p.pattern(part.Text))
	case selector.KindAttr:
		return field("attribute", p.quote(part.Attr)) + ", " + field("is", p.pattern(part.Text))
	case selector.KindRole:
		fields := []string{field(kind, p.quote(part.Role))}
		if part.Text != nil {
			fields = append(fields, field("name", p.pattern(part.Text)))
		}
		for _, state := range part.States {
			fields = append(fields, field(state.Name, p.quote(state.Value)))
		}
		return strings.Join(fields, ", ")
	case selector.KindNth:
		return field(kind, number(part.Index))
	case selector.KindHasText:
		return field("has"+not+"Text", p.pattern(part.Text))
	case selector.KindHas, selector.KindAnd, selector.KindOr:
		return field(kind+not, p.listOpen+p.parts(part.Inner.Parts)+p.listClose)
	default: // visible and shadow
		return field(kind, p.flag(!part.Not))
	}
}

// css prints CSS as it was written. Its parsed form goes to the end of the test, if
// it has a combinator, which may cross into a shadow root, or what the browser does not know.
func (p *program) css(part selector.Part) string {
	known := slices.ContainsFunc(p.parsedCSS, func(entry [2]any) bool { return entry[0] == part.Source })
	if !known && part.CSS[0][0].Plain != part.Source {
		p.parsedCSS = append(p.parsedCSS, [2]any{part.Source, part.CSS})
	}
	return p.quote(part.Source)
}

// pattern prints a plain string for the whole text, like() for a piece of it in any case, and regex() for a regular expression.
func (p *program) pattern(pattern *selector.Pattern) string {
	switch text := p.quote(pattern.Text); {
	case pattern.Mode == selector.Whole && !pattern.IgnoreCase:
		return text
	case pattern.Mode == selector.Substring && pattern.IgnoreCase:
		return p.use("like") + "(" + text + ")"
	case pattern.Mode == selector.Regexp:
		return p.use("regex") + "(" + text + ", " + p.quote(pattern.Flags) + ")"
	default:
		return p.mapOpen + field("mode", p.quote(string(pattern.Mode))) + ", " + field("text", text) + ", " + field("ignoreCase", p.flag(pattern.IgnoreCase)) + "}"
	}
}
