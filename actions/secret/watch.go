package secret

import (
	"slices"
	"strings"
	"time"

	"dowser/session/page"
)

// Entering notes that a secret is about to be typed into a field, or into the
// boxes of a split one. What fits in each is learnt now: the page may send it
// off at the last key, and leave no field to ask.
func (s *Store) Entering(name, value string, boxes []page.Field) {
	const longestTyping = time.Hour
	s.mu.Lock()
	defer s.mu.Unlock()
	s.typing = append(s.typing, period{time.Now(), time.Now().Add(longestTyping)})
	rest := []rune(value)
	for i, box := range boxes {
		if i == 0 {
			s.entry(name, value).placeIn(box)
		}
		fits := len(rest)
		if box.Limit > 0 {
			fits = min(fits, box.Limit)
		}
		s.addVariant(name, string(rest[:fits]), box)
		rest = rest[fits:]
	}
}

// Holds notes what a field holds. name is that of the secret which was just
// typed into it, and which it may have cut or rewritten. Without one, the page or
// a person filled it in, and only evidence tells its content from other text.
func (s *Store) Holds(name string, field page.Field) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !strings.ContainsFunc(field.Content, inWord) {
		return // stars or dashes stand for a value, or for none
	}
	if name != "" {
		s.addVariant(name, field.Content, field)
	} else if s.heldIn(field.Ref, field.Content) == nil {
		s.entry(nameFor(field.Label), field.Content).placeIn(field)
	}
}

// heldIn returns the secret that is all of a field's content, or nil.
func (s *Store) heldIn(field page.Ref, content string) *entry {
	for _, e := range s.entries {
		if e.field == field && e.text == content {
			return e
		}
	}
	return nil
}

// addVariant adds what a field has made of a secret.
func (s *Store) addVariant(name, text string, field page.Field) {
	strong := slices.ContainsFunc(s.entries, func(e *entry) bool { return e.name == name && !e.weak })
	e := s.entry(name, text)
	e.weak = !strong || isWeak(e.text)
	e.placeIn(field)
}

func (e *entry) placeIn(field page.Field) {
	e.field, e.label = field.Ref, strings.ToLower(strings.Trim(field.Label, " :*"))
	if field.Param != "" && !slices.Contains(e.params, field.Param) {
		e.params = append(e.params, field.Param)
	}
}

// Watch learns where a step made the page repeat a secret. If the step typed
// one, typed is its name, and any new text that holds it repeats it. Otherwise
// only a text that is nothing else does, while its field is still there.
func (s *Store) Watch(typed string, before, after *page.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if before == nil {
		return
	}
	var was, now, said string
	for _, e := range s.entries {
		if _, present := after.Find(e.field); e.name != typed && (!present || !e.weak) || len(e.text) < minFound {
			continue
		}
		if now == "" {
			was, now, said = wordsOf(before, true), wordsOf(after, true), wordsOf(after, false)
		}
		text := said
		if e.name == typed {
			text = now
		}
		old := e.repeatsIn(was)
		for _, found := range e.repeatsIn(text) {
			if (e.name == typed || found == repeat{}) && !slices.Contains(old, found) && !slices.Contains(e.repeats, found) {
				e.repeats = append(e.repeats, found)
			}
		}
	}
}

// wordsOf returns a page's texts and values, a line each, and if asked its controls' names.
func wordsOf(list *page.Snapshot, names bool) string {
	lines := slices.Concat(column(list.Texts, nameOf), []string{list.Title}, column(list.Elements, valueOf))
	if names {
		lines = append(lines, column(list.Elements[:list.Controls], nameOf)...)
	}
	return strings.Join(lines, "\n")
}

// EndTyping says that the secret has been typed. What the page logs and sends
// is still taken to be about it for as long as given, since a page may wait for a pause in the keys.
func (s *Store) EndTyping(linger time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	until := time.Now().Add(linger)
	for i := len(s.typing) - 1; i >= 0 && until.Before(s.typing[i].until); i-- {
		s.typing[i].until = until
	}
}

// Event returns an event without secrets and tokens. While a secret is typed, a page
// may log or send it a letter at a time, so the events of that time lose their text and query.
func (s *Store) Event(event page.Event) page.Event {
	s.mu.Lock()
	typing := slices.ContainsFunc(s.typing, func(p period) bool { return event.Time.After(p.from) && event.Time.Before(p.until) })
	s.mu.Unlock()
	if typing {
		event.URL, _, _ = strings.Cut(event.URL, "?")
		if event.Kind == page.EventConsole {
			event.Text = "(left out: a secret was being typed)"
		}
	}
	event.URL, event.Text = Redact(s.Text(event.URL)), s.message(event.Text)
	if event.Kind != page.EventDownload || event.Problem {
		event.Text = Redact(event.Text)
	}
	return event
}

// message is Text for what a script says, which is no chance if it is the secret and nothing else.
func (s *Store) message(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.text == text && len(text) >= minFound {
			return "$" + e.name
		}
	}
	return s.text(text)
}
