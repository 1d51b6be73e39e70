package export

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dowser/actions"
	"dowser/session/page"
)

// baseURLVariable moves a test to another origin.
const baseURLVariable = "DOWSER_BASE_URL"

// pageCode holds the functions that a test runs in the page.
//
//go:embed helpers/*.js
var pageCode embed.FS

// What a test says of them.
const (
	locatePurpose   = "finds elements by role, label and text, as Playwright does"
	routinesPurpose = "runs one of its functions on an element, in the page. Those with a * yield what the test must do:\n" +
		"click an element, press a key, move the pointer by [x, y], release the button, or check, after which the page may leave"
)

// routines are the functions that a helper can need in the page, each with its files.
func routines() map[string][]string {
	return map[string][]string{
		"obstacleTo": {"reach"}, "coverOf": {"reach"}, "passesThrough": {"reach"}, "handleOf": {"grip"},
		"steerDrag": {"reach", "drag"}, "typeText": {"reach", "type"}, "selectOptions": {"reach", "type", "select"},
	}
}

// language is how a target spells the things that all of them have.
type language struct {
	comment, indent string
	quote           func(string) string
	// secret is the format of an expression that reads a variable.
	secret string
	// helpers are definitions, each under a line such as "//- name". They are in the order to print.
	helpers string
}

// program collects the body of a test.
type program struct {
	language
	*plan
	body  strings.Builder
	depth int
	// used are the names of the helpers that the body calls.
	used []string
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
	return p.variable(actions.SecretPrefix + t.Value)
}

func (p *program) variable(name string) string {
	p.use("env")
	return fmt.Sprintf(p.secret, p.quote(name))
}

func (p *program) texts(texts []actions.Text) string {
	printed := make([]string, len(texts))
	for i, t := range texts {
		printed[i] = p.text(t)
	}
	return strings.Join(printed, ", ")
}

// url is an action's address, for a target that has the site in a variable of the given name.
func (p *program) url(a *action, base string) string {
	if a.onSite {
		return base + " + " + p.text(*a.URL())
	}
	return p.text(*a.URL())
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

// forOurChecks matches a file's heading, its imports and its types.
var forOurChecks = regexp.MustCompile(`\A(?://.*\n)+|(?m)^import .*\n|^export |^ */\*\*(?:[^*]|\*[^/])*\*/\n|/\*\* @type .*? \*/ `)

// pageSource is a file of helpers/, without what only our checks need.
func pageSource(name string) string {
	source, _ := pageCode.ReadFile("helpers/" + name + ".js") // a test exports each one
	return strings.TrimSpace(forOurChecks.ReplaceAllString(string(source), ""))
}

// routinesSource is a function that runs any of the routines that the helpers need, or "" if they need none.
func (p *program) routinesSource() string {
	var names, files []string
	for _, name := range slices.Sorted(maps.Keys(routines())) {
		if p.uses(name) {
			names, files = append(names, name), append(files, routines()[name]...)
		}
	}
	if names == nil {
		return ""
	}
	slices.Sort(files)
	var source strings.Builder
	for _, file := range slices.Compact(files) {
		source.WriteString(pageSource(file) + "\n\n")
	}
	return "(element, [name, ...args]) => {\n" + source.String() + "return { " + strings.Join(names, ", ") + " }[name](element, ...args);\n}"
}

// about is the comment on a constant that holds page code.
func (p *program) about(name, purpose string) string {
	return p.comment + " " + name + " " + strings.ReplaceAll(purpose, "\n", "\n"+p.comment+" ") + ".\n"
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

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
		case r <= 0xFFFF && !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}
