package secret

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"dowser/session/page"
)

// Text replaces the secrets in a text by their $NAME.
func (s *Store) Text(text string) string { return s.Lines([]string{text})[0] }

func (s *Store) text(text string) string { return s.lines([]string{text})[0] }

// Lines is Text for texts that are read one after the other, over which a secret
// may be spread. It returns lines itself if there is none.
func (s *Store) Lines(lines []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lines(lines)
}

func (s *Store) lines(lines []string) []string {
	if len(s.entries) == 0 {
		return lines
	}
	whole := strings.Join(lines, "\n")
	spans := s.spans(whole)
	if len(spans) == 0 {
		return lines
	}
	masked, start := slices.Clone(lines), 0
	for i, line := range lines {
		var out strings.Builder
		done, end := start, start+len(line)
		for len(spans) > 0 && spans[0].at < end && line != "" {
			out.WriteString(whole[done:max(done, spans[0].at)] + "$" + spans[0].name)
			if done = min(spans[0].end, end); spans[0].end > end+1 {
				break
			}
			spans = spans[1:]
		}
		if out.Len() > 0 {
			masked[i] = out.String() + whole[done:end]
		}
		start = end + 1
	}
	return masked
}

// Page is Text for a list. It returns list itself while there are no secrets.
func (s *Store) Page(list *page.Snapshot) *page.Snapshot {
	if list == nil {
		return nil
	}
	for i := range list.Elements {
		if row := &list.Elements[i]; row.Takes == page.TakesText {
			s.AdoptCards(row.Value) // whoever put them there
		}
	}
	if s.IsEmpty() {
		return list
	}
	masked := *list
	masked.URL, masked.Title = s.Text(list.URL), s.Text(list.Title)
	masked.Texts, masked.Elements = s.Rows(list.Texts...), s.Rows(list.Elements...)
	if blocked := list.Blocked; blocked != nil { // only its obstacle can hold the page's words
		masked.Blocked = page.Errorf(blocked.Kind, "%s", s.Text(blocked.Cause(page.Audience{})))
		masked.Blocked.Advice = blocked.Advice
	}
	if list.Dialog != nil {
		dialog := *list.Dialog
		dialog.Message, dialog.Default = s.message(dialog.Message), s.message(dialog.Default)
		masked.Dialog = &dialog
	}
	return &masked
}

// AdoptCards learns the card numbers in a text that are not known yet.
func (s *Store) AdoptCards(text string) {
	for _, card := range Cards(text) {
		if s.Text(card) == card {
			s.Adopt(page.Element{Name: "card number"}, card, nil)
		}
	}
}

// rowText is the part of a row that is masked.
type rowText struct {
	ref                  page.Ref
	name, context, value string
}

func rowTextOf(e page.Element) rowText { return rowText{e.Ref, e.Name, e.Context, e.Value} }

func nameOf(e *page.Element) *string    { return &e.Name }
func valueOf(e *page.Element) *string   { return &e.Value }
func contextOf(e *page.Element) *string { return &e.Context }

func column(rows []page.Element, part func(*page.Element) *string) []string {
	texts := make([]string, len(rows))
	for i := range rows {
		texts[i] = *part(&rows[i])
	}
	return texts
}

// Rows is Text for rows. It returns rows itself while there are no secrets.
func (s *Store) Rows(rows ...page.Element) []page.Element {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.entries) == 0 {
		return rows
	}
	names, values, contexts := s.lines(column(rows, nameOf)), s.lines(column(rows, valueOf)), s.lines(column(rows, contextOf))
	masked, groups := slices.Clone(rows), map[*page.Group]*page.Group{}
	for i, row := range rows {
		row.Name, row.Value, row.Context, row.Group = names[i], values[i], contexts[i], s.group(row.Group, groups)
		if e := s.heldIn(row.Ref, row.Value); e != nil {
			row.Value = "$" + e.name
		}
		if row == rows[i] {
			continue
		}
		if s.rows == nil {
			s.rows = map[rowText]rowText{}
		}
		masked[i], s.rows[rowTextOf(row)] = row, rowTextOf(rows[i])
	}
	return masked
}

// Restore gives its own words back to a row that was shown masked, since the session tells a stale row by them.
func (s *Store) Restore(e page.Element) page.Element {
	s.mu.Lock()
	defer s.mu.Unlock()
	if own, masked := s.rows[rowTextOf(e)]; masked {
		e.Name, e.Context, e.Value = own.name, own.context, own.value
	}
	return e
}

func (s *Store) group(g *page.Group, done map[*page.Group]*page.Group) *page.Group {
	if g == nil {
		return nil
	}
	if done[g] == nil {
		masked := *g
		masked.Name, masked.Parent = s.text(g.Name), s.group(g.Parent, done)
		if done[g] = g; masked != *g {
			done[g] = &masked
		}
	}
	return done[g]
}

// jsonString matches a string in JSON, and the colon after it if it is a key.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// Value is Text for a value of any type, by way of its JSON. It keeps its type unless it holds a secret.
func (s *Store) Value(value any) any {
	if s.IsEmpty() {
		return value
	}
	encoded, _ := json.Marshal(value) // what has no JSON is printed as null
	masked := jsonString.ReplaceAllFunc(encoded, func(literal []byte) []byte {
		if text := ""; json.Unmarshal(literal, &text) == nil && s.Text(text) != text {
			literal, _ = json.Marshal(s.Text(text))
		}
		return literal
	})
	if bytes.Equal(masked, encoded) {
		return value
	}
	return json.RawMessage(masked)
}
