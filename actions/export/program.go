package export

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
)

// baseURLVariable moves a test to another origin.
const baseURLVariable = "DOWSER_BASE_URL"

// bundles are the page code that a test can carry: see session/inpage/generate/bundles.go.
//
//go:embed bundles
var bundles embed.FS

// A framework is what one kind of test needs beyond its [language].
type framework interface {
	// action prints one action, or says why the framework cannot do it.
	action(a *action) error
	// finish returns the whole file.
	finish() (string, error)
}

// language is how a framework spells the things that all of them have.
type language struct {
	comment, indent string
	quote           func(string) string
	// secret is the format of an expression that reads a variable.
	secret string
	// onSite goes before a path on the plan's site. baseURL is the format of an expression that
	// gives the site: the value of [baseURLVariable], or else its one argument.
	onSite, baseURL string
	// answer is the format of a dialog's answer, from whether it accepts and its text, if it has one.
	answer     string
	statements statements
	// helpers are definitions, each under a line such as "//- name needs other". They are in the order to print.
	helpers string
	// mapOpen and listOpen start a literal in a selector; a map's ends in "}".
	mapOpen, listOpen, listClose string
	yes, no                      string
	// bareCSS says that a selector which is only CSS is written as a string.
	bareCSS bool
}

// program collects the body of a test.
type program struct {
	language
	*plan
	body  strings.Builder
	depth int
	// used are the names of the helpers that the body calls, and of the bundles' entries that those need.
	used []string
	// parsedCSS has what [program.locateSource] must know of the CSS in the body.
	parsedCSS [][2]any
}

// line prints a line of code. The format is ours; all that comes from a script must be quoted in args.
func (p *program) line(format string, args ...any) {
	p.body.WriteString(strings.Repeat(p.indent, p.depth))
	fmt.Fprintf(&p.body, format, args...)
	p.body.WriteByte('\n')
}

// remarks prints comments, after a blank line.
func (p *program) remarks(comments []string) {
	if len(comments) > 0 && p.body.Len() > 0 {
		p.body.WriteByte('\n')
	}
	for _, comment := range comments {
		p.line("%s", strings.TrimSpace(p.comment+" "+inert(comment)))
	}
}

// inert makes text fit for a one-line comment. Go refuses a byte order mark
// even there, and reads "+build" as an instruction.
func inert(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(page.Defuse(text), "\uFEFF", ""))
	if strings.HasPrefix(text, "+build") {
		return "`" + text + "`"
	}
	return text
}

// use notes that the body calls a helper, and returns its name.
func (p *program) use(name string) string {
	if !p.uses(name) {
		p.used = append(p.used, name)
	}
	return name
}

func (p *program) uses(name string) bool { return slices.Contains(p.used, name) }

func (p *program) text(t actions.Text) string {
	if !t.Secret {
		return p.quote(t.Value)
	}
	return p.variable(secret.Prefix + t.Value)
}

func (p *program) variable(name string) string {
	p.use("env")
	return fmt.Sprintf(p.secret, p.quote(name))
}

// answers are those that an action gives to its dialogs.
func (p *program) answers(a *action) string {
	printed := make([]string, len(a.answers))
	for i, answer := range a.answers {
		text := ""
		if answer.Text != nil {
			text = ", text: " + p.text(*answer.Text)
		}
		printed[i] = fmt.Sprintf(p.answer, answer.Answer == actions.ModeAccept, text)
	}
	return strings.Join(printed, ", ")
}

// siteURL is an expression for the origin of the plan's site, or "" if it has none.
func (p *program) siteURL() string {
	origin, _ := actions.SplitOrigin(cmp.Or(p.BaseURL, p.site))
	switch {
	case p.site == "" && !p.relative:
		return ""
	case origin == "" || origin == actions.PlaygroundScheme: // it has no fixed origin
		return p.variable(baseURLVariable)
	}
	return fmt.Sprintf(p.baseURL, p.quote(origin))
}

var helperHeading = regexp.MustCompile(`(?m)^ *(?://|#)- (\w+)(?: needs (.+))?\n`)

// definitions returns the helpers that the body uses, and those that they need.
// A helper stands above all that it needs, so one pass finds them.
func (p *program) definitions() string {
	var out strings.Builder
	texts := helperHeading.Split(p.helpers, -1)[1:]
	for i, heading := range helperHeading.FindAllStringSubmatch(p.helpers, -1) {
		if p.uses(heading[1]) {
			p.used = append(p.used, strings.Fields(heading[2])...)
			out.WriteString("\n" + strings.TrimRight(texts[i], "\n") + "\n")
		}
	}
	return out.String()
}

// What a test says of the page code that it carries.
const (
	locatePurpose   = "finds elements by role, label and text, as Playwright does."
	routinesPurpose = "runs a function of the given name on an element, in the page. Most yield what the test must do: click\n" +
		"an element, press a key, move the pointer through points, mouseDown, mouseUp, or check, after which the page may leave."
)

// locateSource is a function that finds elements, or "" if the test needs none.
func (p *program) locateSource() string {
	if !p.uses("locate.js") {
		return ""
	}
	parsed, _ := json.Marshal(append([][2]any{}, p.parsedCSS...)) // it has only strings, numbers and lists
	return fmt.Sprintf("(...args) => %s.run(%s, ...args)", bundle("locate"), parsed)
}

// routinesSource is a function that runs any of the routines that the helpers need, or "" if they need none.
func (p *program) routinesSource() string {
	names := slices.DeleteFunc([]string{"aim", "fields", "drag"}, func(name string) bool { return !p.uses(name + ".js") })
	if len(names) == 0 {
		return ""
	}
	// A document keeps the modules, as they watch it and remember a drag from one call to the next.
	return fmt.Sprintf("(element, [name, ...args]) => { const api = globalThis[Symbol.for('dowser')] ??= %s; "+
		"api.readPage(); return api[name](element, ...args) }", bundle(strings.Join(names, "-")))
}

// bundle is an expression for a bundle's exports.
func bundle(name string) string {
	source, _ := bundles.ReadFile("bundles/" + name + ".js") // the tests run each one
	_, code, _ := strings.Cut(string(source), "\n")          // the first line says that it is generated
	return "(() => {" + strings.TrimSpace(code) + "return api})()"
}

// carried defines a constant that holds page code, if there is any. The format takes the name and the quoted code.
func (p *program) carried(format, name, purpose, source string) string {
	if source == "" {
		return ""
	}
	about := name + " " + purpose + "\nIt is dowser's own page code, minified: export again to renew it."
	return "\n" + p.comment + " " + strings.ReplaceAll(about, "\n", "\n"+p.comment+" ") + "\n" + fmt.Sprintf(format, name, p.quote(source)) + "\n"
}

func number[N int | int64 | float64](n N) string { return actions.FormatNumber(float64(n)) }

// quoteIn writes a string literal that JavaScript and Python both read, in the
// given quotes unless the other kind needs fewer escapes.
func quoteIn(mark, other rune, text string) string {
	if strings.ContainsRune(text, mark) && !strings.ContainsRune(text, other) {
		mark = other
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark, r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r <= math.MaxUint16 && !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}
