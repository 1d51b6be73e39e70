package actions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dowser/actions/script"
	"dowser/session/page"
	"dowser/session/selector"
)

// SyntaxError is a step that cannot be read. [page.AsError] gives its Fault.
type SyntaxError struct {
	// File names the script, if the step is in one.
	File  string
	Fault *page.Error
	// Text is the line, after [HideSecrets].
	Text string
}

// Error gives the place and the fault, and shows the line with a caret.
func (e *SyntaxError) Error() string {
	message := fmt.Sprintf("line %d, column %d: %s", e.Fault.Line, e.Fault.Column, e.Fault)
	if e.File != "" {
		message = fmt.Sprintf("%s:%d:%d: %s", e.File, e.Fault.Line, e.Fault.Column, e.Fault)
	}
	if e.Text == "" {
		return message
	}
	return message + "\n" + script.Caret(e.Text, e.Fault.Column)
}

func (e *SyntaxError) Unwrap() error { return e.Fault }

var (
	contentArgument = regexp.MustCompile(`\bcontent\\?["']?\s*[=:]\s*`)
	inputCall       = regexp.MustCompile(`(?i)` + inputTool + `["']?[(,]?`)
)

// HideSecrets hides what may be a secret in a line that could not be parsed, where
// there is no field to say whether it is one. Columns stay as they are.
func HideSecrets(line string) string {
	keep := privateFrom(line)
	if script.IsSecret(strings.TrimSpace(line[keep:])) {
		return line
	}
	return line[:keep] + strings.Repeat("•", utf8.RuneCountInString(line[keep:]))
}

// privateFrom returns the offset from which a line may hold a secret.
func privateFrom(line string) int {
	for _, pattern := range []*regexp.Regexp{contentArgument, inputCall} {
		if found := pattern.FindStringIndex(line); found != nil {
			return found[1]
		}
	}
	rest := strings.TrimSpace(line)
	name := rest[:firstSpace(rest)]
	verb, _ := Lookup(nearestVerb(name))
	if len(verb.Forms) == 0 || !slices.ContainsFunc(verb.Forms[0], func(p Param) bool { return p.private }) {
		return len(line)
	}
	rest = strings.TrimSpace(rest[len(name):])
	// A lone word after the verb may be the text, with its target forgotten.
	if !verb.Forms[0][0].private && firstSpace(rest) < len(rest) {
		words, fault := script.Scan(rest)
		if fault == nil {
			_, fault = words.Word()
		}
		if rest = strings.TrimSpace(rest[firstSpace(rest):]); fault == nil {
			rest = words.Peek()
		}
	}
	return strings.LastIndex(line, rest)
}

// maxName is how much of a name that is wrong a fault repeats.
const maxName = 40

func unknownVerb(name string, column int) *page.Error {
	fault := script.Faultf(column, "%q is no step or tool", page.Shorten(name, maxName))
	if nearest := nearestVerb(name); nearest != "" {
		return fault.Advise("did you mean %s?", nearest)
	}
	return fault.Advise("dowser help steps lists them")
}

// nearestVerb finds the verb that name is a misspelling of, or that has this name in other tools.
func nearestVerb(name string) string {
	const maxEdits = 2
	name = strings.ToLower(page.Shorten(name, maxName))
	verbs := Verbs()
	for edits := range min(maxEdits, len(name)/2) + 1 {
		for _, verb := range verbs {
			if slices.Contains(verb.elsewhere, name) || withinEdits(name, verb.Name, edits) {
				return verb.Name
			}
		}
	}
	return ""
}

// withinEdits reports whether at most n insertions, deletions and substitutions turn a into b.
func withinEdits(a, b string, n int) bool {
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= n
	case a[0] == b[0]:
		return withinEdits(a[1:], b[1:], n)
	}
	return n > 0 && (withinEdits(a, b[1:], n-1) || withinEdits(a[1:], b, n-1) || withinEdits(a[1:], b[1:], n-1))
}

// A step's last argument runs to the end of the line, so a trailing comment, curly quotes and words
// without text= are all read as something. Most steps then fail on the page, and say why. The parser
// refuses them where a step would pass instead, and names them where they are why a line does not parse.

var (
	straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "‘", "'", "’", "'", "‚", "'")
	// punctuatedWords matches words with punctuation, which is no CSS.
	punctuatedWords = regexp.MustCompile(`^\p{Lu}[\pL\d\s.,:;!?'’%-]*$`)
)

// mistakeFault names the comment or the curly quotes as the fault, if the line parses without them.
func mistakeFault(line string, fault *page.Error) *page.Error {
	parses := func(mended string) bool {
		_, fault := parseStep(mended)
		return fault == nil
	}
	offset, cause := selector.FindMistake(line)
	if cause != selector.TrailingComment || !parses(line[:offset]) {
		offset, cause = strings.IndexFunc(line, isCurly), selector.CurlyQuotes
		if offset < 0 || !parses(straightQuotes.Replace(line)) {
			return fault
		}
	}
	return script.Faultf(utf8.RuneCountInString(line[:offset])+1, "%s", cause)
}

func isCurly(r rune) bool { return straightQuotes.Replace(string(r)) != string(r) }

// refuseMistake refuses a bare word that has a mistake in it. In quotes it is meant as it stands.
func refuseMistake(word script.Word) *page.Error {
	offset, cause := selector.FindMistake(word.Text)
	if word.Text == "#" {
		cause = selector.TrailingComment
	}
	if cause == "" || word.Form != script.Bare {
		return nil
	}
	return script.Faultf(word.Column+utf8.RuneCountInString(word.Text[:offset]), "%s. To mean it as it stands, put the whole argument in straight quotes", cause)
}

// refuseUnmatchable refuses the selector of `expect hidden` if a mistake keeps it from ever matching: the step would pass on any page.
func refuseUnmatchable(word script.Word, parsed *selector.Selector) *page.Error {
	if parsed.IsWords() {
		return script.Faultf(word.Column, "words are read as CSS tags").Advise("write text= before them, or css= if they are tags")
	}
	return refuseMistake(word)
}

// MistakeWarning names a mistake that the step's unquoted text may have, or is empty. The step takes that text as it stands.
func (s Step) MistakeWarning() string {
	verb, texts := s.Verb(), s.Texts()
	if len(texts) != 1 || verb.Remark || verb.Tool || !strings.HasSuffix(strings.TrimSpace(s.source), texts[0].Value) {
		return ""
	}
	switch _, cause := selector.FindMistake(texts[0].Value); cause {
	case selector.TrailingComment:
		return "the # and what follows were taken as text, since " + cause
	default:
		return cause
	}
}
