package actions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dowser/actions/script"
	"dowser/session/page"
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
	inputCall       = regexp.MustCompile(`(?i)browser_input["']?[(,]?`)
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
	nearest, least := "", min(maxEdits, len(name)/2)+1
	for _, verb := range Verbs() {
		if slices.Contains(verb.elsewhere, name) {
			return verb.Name
		}
		if distance := editDistance(name, verb.Name); distance < least {
			nearest, least = verb.Name, distance
		}
	}
	return nearest
}

// editDistance counts the insertions, deletions and substitutions between a and b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			substitute := diagonal
			if a[i] != b[j] {
				substitute++
			}
			diagonal, row[j+1] = row[j+1], min(substitute, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
