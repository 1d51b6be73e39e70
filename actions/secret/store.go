// Package secret keeps passwords, codes, card numbers and tokens out of what
// dowser shows and stores. Steps, lists and events hold the real text until they
// go out; a [Store] then puts a $NAME in place of each secret that it has been
// told of, and [Redact] takes out the tokens that it knows by name or shape.
//
// A secret such as "test" or "123" is also in texts that have nothing to do with
// it. To replace it there would spoil the text and give the secret away, so a
// weak secret is replaced only on evidence: a label before it, or its having
// come up on the page as it was typed.
package secret

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"dowser/session/page"
)

// Prefix starts the name of the environment variable behind a $NAME.
const Prefix = "DOWSER_SECRET_"

// Store holds the secrets of a run. mu guards all of it, and its zero value is empty.
type Store struct {
	mu      sync.Mutex
	entries []*entry
	// names are those that a script may read from the environment.
	names map[nameKey]string
	// rows leads from the words that a masked row was shown with to its own.
	rows map[rowText]rowText
	// typing are the times at which a secret was being typed.
	typing []period
}

type period struct{ from, until time.Time }

// nameKey is a secret as a step gave it. One too short to be told from another,
// as the digits of a code are, is a different secret in each field.
type nameKey struct {
	value string
	field page.Ref
}

// entry is a text to look for.
type entry struct {
	name, text string
	// weak says that the text is replaced only on evidence; code, that it may be set in groups.
	weak, code bool
	// field holds or held it, under a label. A form sends it as one of params.
	field  page.Ref
	label  string
	params []string
	// repeats are the places in which the page repeated it.
	repeats []repeat
}

// Add learns a secret that has a name. before is the page from before it got the secret, or nil.
func (s *Store) Add(name, value string, before *page.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(name, nameKey{value: value}, before)
}

// Adopt learns a secret that was given as plain text, and returns its name, which comes from the field's.
func (s *Store) Adopt(field page.Element, value string, before *page.Snapshot) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := nameKey{value: value}
	if len(value) < minFound {
		key.field = field.Ref
	}
	if name, known := s.names[key]; known {
		return name
	}
	return s.add(s.freeName(field.Name, value), key, before)
}

// Reserve returns a name of its own for a text that is not to be looked for, such as one that only holds a secret.
func (s *Store) Reserve(label, text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := nameKey{value: text}
	if _, known := s.names[key]; !known {
		s.name(key, s.freeName(label, text))
	}
	return s.names[key]
}

func (s *Store) name(key nameKey, name string) {
	if s.names == nil {
		s.names = map[nameKey]string{}
	}
	s.names[key] = name
}

func (s *Store) add(name string, key nameKey, before *page.Snapshot) string {
	if s.names[key] != name {
		s.name(key, name)
		e := s.entry(name, key.value)
		e.weak = isWeak(e.text) || wasOnPage(e.text, before)
	}
	return name
}

// entry finds or makes the entry for a text. A new one is weak.
func (s *Store) entry(name, text string) *entry {
	text = strings.TrimSpace(page.Defuse(text))
	for _, e := range s.entries {
		if e.name == name && e.text == text {
			return e
		}
	}
	e := &entry{name: name, text: text, weak: true, code: isCode(text)}
	if text != "" {
		// The newest comes first, so that a name from a step wins over one from a field.
		s.entries = slices.Insert(s.entries, 0, e)
	}
	return e
}

// freeName returns a name that stands for no other value, in this run or in the environment.
func (s *Store) freeName(label, value string) string {
	taken := slices.Collect(maps.Values(s.names))
	for name, n := nameFor(label), 2; ; name, n = nameFor(label)+"_"+strconv.Itoa(n), n+1 {
		if other, set := os.LookupEnv(Prefix + name); !slices.Contains(taken, name) && (!set || other == value) {
			return name
		}
	}
}

// nameFor makes CARD_NUMBER of "Card number".
func nameFor(label string) string {
	const maxWords, minLength = 3, 2
	words := strings.FieldsFunc(strings.ToUpper(label), func(r rune) bool { return r < 'A' || r > 'Z' })
	if name := strings.Join(words[:min(len(words), maxWords)], "_"); len(name) >= minLength {
		return name
	}
	return "SECRET"
}

// NameOf returns the name of a secret that cannot be there by chance, if value is one.
func (s *Store) NameOf(value string) (name string, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name = s.names[nameKey{value: value}]
	text := strings.TrimSpace(page.Defuse(value))
	return name, slices.ContainsFunc(s.entries, func(e *entry) bool { return e.name == name && e.text == text && !e.weak })
}

// IsEmpty reports whether no secret is known.
func (s *Store) IsEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.entries) == 0
}
