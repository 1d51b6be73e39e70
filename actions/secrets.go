package actions

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"dowser/session/page"
)

// SecretPrefix starts the name of the environment variable behind a $NAME.
const SecretPrefix = "DOWSER_SECRET_"

const (
	// minScrubbed is the shortest secret that is looked for in a page's text. The
	// boxes of a one-time code take a digit each, which is on every page.
	minScrubbed = 3
	// minDistinct is the length from which a secret is replaced even inside a word.
	minDistinct = 6
	// maxPlainWord is the longest run of letters that may be a common word.
	maxPlainWord = 8
	// maxByChance bounds the texts that are spared for one secret.
	maxByChance = 100
)

// secrets are the values that must not be shown, each with its name.
type secrets struct {
	mu    sync.RWMutex
	names map[string]string
	// spellings is replaced as a whole, longest first, so a reader can keep it.
	spellings scrubber
}

// spelling is one way in which a secret may turn up in text.
type spelling struct {
	text, name string
	// chance are the page's texts that held it before it was typed. To scrub
	// "Order 123" for the security code 123 would spoil the list, and give the code away.
	chance []string
}

// learn adds a secret that has a name. before is the last list from before the page got it.
func (s *secrets) learn(name, value string, before *page.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.names[value]; !known {
		s.add(name, value, before)
	}
}

// adopt adds a secret that was given as plain text, and names it after its field.
func (s *secrets) adopt(field, value string, before *page.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.names[value]; known || value == "" {
		return
	}
	taken := map[string]bool{}
	for _, name := range s.names {
		taken[name] = true
	}
	base := secretName(field)
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	s.add(name, value, before)
}

func (s *secrets) add(name, value string, before *page.Snapshot) {
	if s.names == nil {
		s.names = map[string]string{}
	}
	s.names[value] = name
	if utf8.RuneCountInString(value) < minScrubbed {
		return
	}
	spellings := slices.Clone(s.spellings)
	for _, text := range spell(value) {
		if len(text) >= minScrubbed && !slices.ContainsFunc(spellings, func(s spelling) bool { return s.text == text }) {
			spellings = append(spellings, spelling{text, name, byChance(text, before)})
		}
	}
	slices.SortStableFunc(spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
	s.spellings = spellings
}

// byChance lists the longer texts of a page that hold a secret which is weak enough to be there by chance.
func byChance(secret string, list *page.Snapshot) []string {
	if list == nil || !isWeak(secret) {
		return nil
	}
	var texts []string
	for _, row := range slices.Concat(list.Elements, list.Texts) {
		if row.Name != secret && strings.Contains(row.Name, secret) && !slices.Contains(texts, row.Name) && len(texts) < maxByChance {
			texts = append(texts, row.Name)
		}
	}
	return texts
}

// isWeak reports whether a secret is short, or may be a common word.
func isWeak(secret string) bool {
	return len(secret) < minDistinct || len(secret) <= maxPlainWord && !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
}

// spell lists a value as it is, as a list shows it, in quotes, in a URL as a
// form and as encodeURIComponent write it, and as a card field regroups it.
func spell(value string) []string {
	quoted, query := strconv.Quote(value), url.QueryEscape(value)
	spellings := []string{
		value, foldSpace(page.Defuse(value)), quoted[1 : len(quoted)-1], query, url.PathEscape(value),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query),
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query),
		strings.NewReplacer("+", "%20", "%21", "!", "%28", "(", "%29", ")", "%2A", "*").Replace(query),
		strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E").Replace(value),
	}
	if digits := strings.NewReplacer(" ", "", "-", "").Replace(value); len(digits) >= 12 && strings.Trim(digits, "0123456789") == "" {
		var groups []string
		for group := range slices.Chunk([]byte(digits), 4) {
			groups = append(groups, string(group))
		}
		spellings = append(spellings, digits, strings.Join(groups, " "), strings.Join(groups, "+"), strings.Join(groups, "-"))
	}
	return spellings
}

// secretName makes CARD_NUMBER of "Card number".
func secretName(field string) string {
	words := strings.FieldsFunc(strings.ToUpper(field), func(r rune) bool { return r < 'A' || r > 'Z' })
	if name := strings.Join(words[:min(len(words), 3)], "_"); len(name) >= 2 {
		return name
	}
	return "SECRET"
}

func (s *secrets) nameOf(value string) (string, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	name, known := s.names[value]
	return name, known
}

// heldBy reports whether a field holds a secret, as does one that "show password" has put in place of the real one.
func (s *secrets) heldBy(field page.Element) bool {
	value := s.restore(field).Value
	_, known := s.nameOf(value)
	return known && len(value) >= minDistinct
}

func (s *secrets) scrubber() scrubber {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.spellings
}

// restore undoes the scrubbing of a row that comes back as a target, since the
// session tells a stale row by its words.
func (s *secrets) restore(e page.Element) page.Element {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if !strings.Contains(e.Name+e.Context+e.Value, "$") {
		return e
	}
	var pairs []string
	longestName := func(a, b string) int { return len(s.names[b]) - len(s.names[a]) }
	for _, value := range slices.SortedFunc(maps.Keys(s.names), longestName) {
		pairs = append(pairs, "$"+s.names[value], value)
	}
	replacer := strings.NewReplacer(pairs...)
	e.Name, e.Context, e.Value = replacer.Replace(e.Name), replacer.Replace(e.Context), replacer.Replace(e.Value)
	return e
}

// scrubber replaces secrets by their $NAME.
type scrubber []spelling

func (s scrubber) text(text string) string {
	for _, secret := range s {
		text = secret.replace(text)
	}
	return text
}

// code is text for a selector or a URL's path. It spares the secrets that may be
// there by chance: a password "admin" must not break a recorded visit to /admin.
func (s scrubber) code(text string) string {
	for _, secret := range s {
		if !isWeak(secret.text) {
			text = secret.replace(text)
		}
	}
	return text
}

func (s scrubber) url(address string) string {
	end := strings.IndexAny(address+"?", "?#")
	user := strings.LastIndexByte(address[:end], '@') + 1
	return s.text(address[:user]) + s.code(address[user:end]) + s.text(address[end:])
}

// replace also catches a secret that a row's limit has cut short.
func (s spelling) replace(text string) string {
	start := s.text[:min(len(s.text), 2*minDistinct)]
	var out strings.Builder
	done := 0
	for from := 0; ; {
		found := strings.Index(text[from:], start)
		if found < 0 {
			break
		}
		at := from + found
		end := at + commonPrefix(text[at:], s.text)
		from = at + 1
		whole := end-at == len(s.text) && (len(s.text) >= minDistinct || standsAlone(text, at, end)) && !s.isChance(text, at)
		if whole || len(s.text) > end-at && strings.HasPrefix(text[end:], "…") {
			out.WriteString(text[done:at] + "$" + s.name)
			done, from = end, end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// isChance reports whether the secret at an offset of text is part of a text that the page had before.
func (s spelling) isChance(text string, at int) bool {
	return slices.ContainsFunc(s.chance, func(known string) bool {
		start := at - strings.Index(known, s.text)
		return start >= 0 && strings.HasPrefix(text[start:], known)
	})
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

// standsAlone reports whether text[at:end] is neither part of a word nor a list's number.
func standsAlone(text string, at, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[end:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(before) && !inWord(after) && (before != '[' || after != ']')
}

func foldSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
