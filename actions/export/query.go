package export

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dowser/session/selector"
)

// queryLanguage is how a target spells the data that helpers/locate.js takes.
// Only Playwright knows roles, labels and filters, so the other two carry that function.
type queryLanguage struct {
	// mapOpen and listOpen start a literal; a map's ends in "}".
	mapOpen, listOpen, listClose string
	yes, no                      string
}

// query prints a selector for locate.js.
type query struct {
	queryLanguage
	*program
}

// byFrame cuts a selector at its frames. All pieces but the last find a frame's element.
func byFrame(s *selector.Selector) [][]selector.Part {
	pieces := [][]selector.Part{nil}
	for _, part := range s.Parts {
		if last := len(pieces) - 1; part.Kind == selector.KindFrame {
			pieces = append(pieces, nil)
		} else {
			pieces[last] = append(pieces[last], part)
		}
	}
	return pieces
}

// steps prints parts as arguments, a map for each search or position.
func (q query) steps(parts []selector.Part) (string, error) {
	var steps [][]string
	for _, part := range parts {
		if part.Kind == selector.KindCSS && !part.Native() {
			more, err := q.extendedCSS(part.CSS)
			if err != nil {
				return "", err
			}
			steps = append(steps, more...)
			continue
		}
		fields, err := q.fields(part)
		if err != nil {
			return "", err
		}
		// A filter reads best in the map of the search that it narrows, if it is that map's only one.
		if last := len(steps) - 1; part.Kind == selector.KindHasText && last >= 0 && len(steps[last]) == 1 && isSearch(steps[last][0]) {
			steps[last] = append(steps[last], fields...)
		} else if len(fields) > 0 {
			steps = append(steps, fields)
		}
	}
	return q.maps(steps), nil
}

func isSearch(field string) bool {
	return strings.HasPrefix(field, `"role"`) || strings.HasPrefix(field, `"css"`)
}

func (q query) maps(steps [][]string) string {
	printed := make([]string, len(steps))
	for i, fields := range steps {
		printed[i] = q.mapOpen + strings.Join(fields, ", ") + "}"
	}
	return strings.Join(printed, ", ")
}

func field(key, value string) string { return `"` + key + `": ` + value }

func (q query) flag(on bool) string {
	if on {
		return q.yes
	}
	return q.no
}

func (q query) fields(part selector.Part) ([]string, error) {
	not := ""
	if part.Not {
		not = "Not"
	}
	switch part.Kind {
	case selector.KindCSS, selector.KindXPath:
		return []string{field(string(part.Kind), q.quote(part.Source))}, nil
	case selector.KindText:
		return []string{q.textField(part.Text)}, nil
	case selector.KindLabel:
		return []string{field("label", q.pattern(part.Text))}, nil
	case selector.KindAttr:
		return []string{field("attribute", q.quote(part.Attr)), field("is", q.pattern(part.Text))}, nil
	case selector.KindLink:
		return []string{field("css", `"a"`), field("hasText", q.pattern(part.Text))}, nil
	case selector.KindRole:
		return q.roleFields(part), nil
	case selector.KindNth:
		return []string{field("nth", strconv.Itoa(part.Index))}, nil
	case selector.KindVisible:
		return []string{field("visible", q.flag(!part.Not))}, nil
	case selector.KindHasText:
		return []string{field("has"+not+"Text", q.pattern(part.Text))}, nil
	case selector.KindHas, selector.KindAnd, selector.KindOr:
		inner, err := q.steps(part.Inner.Parts)
		return []string{field(string(part.Kind)+not, q.listOpen+inner+q.listClose)}, err
	default:
		return nil, nil // every search enters shadow roots
	}
}

func (q query) textField(pattern *selector.Pattern) string {
	if pattern.Mode == selector.OwnText {
		return field("ownText", q.quote(pattern.Text))
	}
	return field("text", q.pattern(pattern))
}

func (q query) roleFields(part selector.Part) []string {
	fields := []string{field("role", q.quote(part.Role))}
	if part.Text != nil {
		fields = append(fields, field("name", q.pattern(part.Text)))
	}
	for _, state := range part.States {
		fields = append(fields, field(state.Name, q.quote(state.Value)))
	}
	return fields
}

// pattern prints a plain string for the whole text, like() for a piece of it in any case, and regex() for the rest.
func (q query) pattern(p *selector.Pattern) string {
	source, flags := p.Text, p.Flags
	switch {
	case p.Mode == selector.Whole && !p.IgnoreCase:
		return q.quote(p.Text)
	case p.Mode == selector.Substring && p.IgnoreCase:
		return q.use("like") + "(" + q.quote(p.Text) + ")"
	case p.Mode != selector.Regexp:
		source = regexp.QuoteMeta(strings.Join(strings.Fields(p.Text), " "))
		if p.Mode == selector.Whole || p.Mode == selector.Prefix {
			source = "^" + source
		}
		if p.Mode == selector.Whole || p.Mode == selector.Suffix {
			source += "$"
		}
		if p.IgnoreCase {
			flags = "i"
		}
	}
	return q.use("regex") + "(" + q.quote(source) + ", " + q.quote(flags) + ")"
}

// extendedCSS prints CSS that has Playwright's or SeleniumBase's pseudo-classes:
// the browser takes it up to each of them, and a filter does the rest.
func (q query) extendedCSS(list []selector.Complex) ([][]string, error) {
	if len(list) > 1 {
		return nil, errors.New("a comma list with text or :visible conditions can be exported only to playwright")
	}
	var steps [][]string
	css := ""
	for _, compound := range list[0] {
		if css == ":scope" && strings.ContainsAny(compound.Combinator, "+~") {
			return nil, fmt.Errorf("%q after a text or :visible condition can be exported only to playwright", compound.Combinator)
		}
		if slices.ContainsFunc(compound.Pseudos, func(p selector.Pseudo) bool { return p.Name == "scope" }) {
			css = ":scope" + compound.Plain
			continue
		}
		css = strings.Join(slices.DeleteFunc([]string{css, strings.TrimSpace(compound.Combinator), cmp.Or(compound.Plain, "*")}, isEmpty), " ")
		if len(compound.Pseudos) == 0 {
			continue
		}
		steps, css = append(steps, []string{field("css", q.quote(css))}), ":scope"
		for i, pseudo := range compound.Pseudos {
			filter, err := q.pseudo(pseudo)
			if err != nil {
				return nil, err
			}
			if i > 0 {
				steps = append(steps, nil)
			}
			steps[len(steps)-1] = append(steps[len(steps)-1], filter)
		}
	}
	if css != ":scope" {
		steps = append(steps, []string{field("css", q.quote(css))})
	}
	return steps, nil
}

func isEmpty(s string) bool { return s == "" }

func (q query) pseudo(p selector.Pseudo) (string, error) {
	switch p.Name {
	case "has-text", "contains":
		return field("hasText", q.pattern(p.Text)), nil
	case "text", "text-is", "text-matches":
		return q.textField(p.Text), nil
	case "visible":
		return field("visible", q.yes), nil
	case "has", "is", "where", "not":
		inner, err := q.extendedCSS(p.List)
		key := map[string]string{"has": "has", "is": "and", "where": "and", "not": "andNot"}[p.Name]
		return field(key, q.listOpen+q.maps(inner)+q.listClose), err
	}
	return "", fmt.Errorf(":%s can be exported only to playwright", p.Name)
}
