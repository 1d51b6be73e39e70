package actions

import (
	"encoding/json"
	"slices"

	"dowser/session/page"
)

// Scrub replaces the secrets that the executor has met by their $NAME.
func (x *Executor) Scrub(text string) string { return x.secrets.scrubber().text(text) }

// ScrubPage is [Executor.Scrub] for a list. It returns list itself while there are no secrets.
func (x *Executor) ScrubPage(list *page.Snapshot) *page.Snapshot {
	s := x.secrets.scrubber()
	if len(s) == 0 || list == nil {
		return list
	}
	clean := *list
	clean.URL, clean.Title, clean.Blocked = s.url(list.URL), s.text(list.Title), s.failure(list.Blocked)
	clean.Elements, clean.Texts = s.elements(list.Elements), s.elements(list.Texts)
	if d := list.Dialog; d != nil {
		clean.Dialog = &page.Dialog{Type: d.Type, Message: s.text(d.Message), Default: s.text(d.Default)}
	}
	return &clean
}

func (x *Executor) scrubResult(r *Result) {
	s := x.secrets.scrubber()
	r.Events = slices.Clone(r.Events)
	for i := range r.Events {
		event := &r.Events[i]
		event.URL, event.Text = Redact(s.url(event.URL)), s.text(event.Text)
		if event.Kind != page.EventDownload || event.Problem {
			event.Text = Redact(event.Text)
		}
	}
	r.Settling.Pending = mapped(r.Settling.Pending, func(work string) string { return Redact(s.text(work)) })
	if len(s) == 0 {
		return
	}
	r.Message, r.Details, r.Error = s.text(r.Message), mapped(r.Details, s.text), s.failure(r.Error)
	r.Targets, r.Page = s.elements(r.Targets), x.ScrubPage(r.Page)
	r.Found = s.elements([]page.Element{r.Found})[0]
	d := r.Diff
	r.Diff = page.Diff{
		URL: s.url(d.URL), Added: s.elements(d.Added), Removed: s.elements(d.Removed), Changed: s.elements(d.Changed),
		NewText: mapped(d.NewText, s.text), GoneText: mapped(d.GoneText, s.text),
	}
	for name, field := range r.Fields {
		r.Fields[name] = s.field(field)
	}
}

// elements copies rows only if one of them holds a secret.
func (s scrubber) elements(rows []page.Element) []page.Element {
	clean, copied := rows, false
	groups := map[*page.Group]*page.Group{}
	for i, row := range rows {
		row.Name, row.Value, row.Context = s.text(row.Name), s.text(row.Value), s.text(row.Context)
		if row.Group = s.group(row.Group, groups); row == rows[i] {
			continue
		}
		if !copied {
			clean, copied = slices.Clone(rows), true
		}
		clean[i] = row
	}
	return clean
}

func (s scrubber) group(g *page.Group, done map[*page.Group]*page.Group) *page.Group {
	if g == nil {
		return nil
	}
	if done[g] == nil {
		clean := *g
		clean.Name, clean.Parent = s.text(g.Name), s.group(g.Parent, done)
		if done[g] = g; clean != *g {
			done[g] = &clean
		}
	}
	return done[g]
}

func (s scrubber) failure(failure *page.Error) *page.Error {
	if failure == nil {
		return nil
	}
	clean := *failure
	clean.Message, clean.Matches = s.text(failure.Message), s.elements(failure.Matches)
	clean.Culprit = s.elements([]page.Element{failure.Culprit})[0]
	return &clean
}

// field scrubs a value of any type by way of its JSON. It keeps its type unless
// it holds a secret.
func (s scrubber) field(field any) any {
	var generic any
	if encoded, err := json.Marshal(field); err != nil || json.Unmarshal(encoded, &generic) != nil {
		return nil
	}
	changed := false
	var walk func(value any) any
	walk = func(value any) any {
		switch v := value.(type) {
		case string:
			clean := s.text(v)
			changed = changed || clean != v
			return clean
		case []any:
			return mapped(v, walk)
		case map[string]any:
			for key := range v {
				v[key] = walk(v[key])
			}
		}
		return value
	}
	if generic = walk(generic); changed {
		return generic
	}
	return field
}

func mapped[T any](values []T, change func(T) T) []T {
	values = slices.Clone(values)
	for i := range values {
		values[i] = change(values[i])
	}
	return values
}
