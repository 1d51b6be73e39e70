package selector

import (
	"regexp"
	"slices"
	"strings"
)

const consonant = `[b-df-hj-np-tv-xz]`

var (
	// toolPrefix matches names that a build tool or a framework makes up, whatever follows.
	toolPrefix = regexp.MustCompile(`^(?:css|sc|jsx|svelte|astro|emotion|styled|radix|headlessui|react-aria\d*|ng-tns|cdk)[-_:]` +
		`|^(?:ember|jss|mui|mat|ext|yui|gwt|ui-id|el-id|rc|react|downshift|v|uid|id|input|field|j_idt?)(?:[-_][\w-]*?)?\d+` +
		`|^_+[rR]_|[:«]`)
	// moduleSuffix matches the hash that CSS modules put at the end: Card_title__x7Fq2.
	moduleSuffix = regexp.MustCompile(`^([A-Za-z\d-]+_[A-Za-z\d-]+__|[\w-]+___)[\w-]{5,8}$`)
	// randomID matches a UUID or a long run of hexadecimal digits, as a page may show for what it has just made.
	randomID = regexp.MustCompile(`(?i)\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{16,}\b`)
	// counterEnd matches the end of an id that a library numbers as it draws: tab-key-2-0, text-control-3.
	counterEnd = regexp.MustCompile(`[-_.]\d{1,2}(?:$|[-_.])`)
	nameWord   = regexp.MustCompile(`[\pL\d]+`)
	camelWord  = regexp.MustCompile(`[A-Z]{3,}|\p{Lu}?\p{Ll}+|[A-Z]`)
	numberRun  = regexp.MustCompile(`\d+`)
	// unpronounceable matches a word of consonants alone, or with more in a row than "strengths" has. A capital starts a new row.
	unpronounceable = regexp.MustCompile(`(?i:` + consonant + `)` + consonant + `{5}|^(?i:` + consonant + `)` + consonant + `+$`)
	// stateClass matches classes that come and go as the page is used.
	stateClass = regexp.MustCompile(`(?i)(?:^|[-_])(?:is|has|mod|ng|active|selected|current|open|opened|closed|show|shown|hidden|visible` +
		`|hover|hovered|over|focus|focused|focusVisible|checked|enabled|disabled|expanded|collapsed|dragging|draggable|droppable|chosen|ghost|loading|error|invalid|valid` +
		`|dirty|done|completed|editing|odd|even|first|last|hydrated)(?:$|[-_])`)
	// utilityClass matches classes that only set a style, and so say nothing of what an element is.
	utilityClass = regexp.MustCompile(`^-?(?:[mp][trblxyse]?|[whdz]|bg|text|font|flex|grid|gap|items|justify|border|rounded|shadow|min|max` +
		`|overflow|cursor|inline|block|relative|absolute|fixed|float|align|transition|col|clearfix)(?:$|-)`)
	plainName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
)

// What tells a hash from a word.
const (
	shortestHash = 4
	// A word without digits is judged only from this length, and by its case only up to that one.
	shortestLetterHash, longestLetterHash = 5, 10
	// longestNumber is the most digits that end a written name, as in address2 or error404.
	longestNumber = 3
)

// looksGenerated reports whether an id, a class or an attribute's value seems
// to be made up by a program, and so may differ in the next build or page load.
func looksGenerated(name string) bool {
	return toolPrefix.MatchString(name) || moduleSuffix.MatchString(name) || hasHash(name) || randomID.MatchString(name)
}

// isCounted reports whether an id seems to be numbered in the order of drawing, which may differ in the next run.
func isCounted(id string) bool { return counterEnd.MatchString(id) }

func hasHash(name string) bool { return slices.ContainsFunc(nameWord.FindAllString(name, -1), isHash) }

// isHash reports whether a word of letters and digits seems to be random.
func isHash(word string) bool {
	if word == "i18n" || word == "a11y" || len(word) < shortestHash {
		return false
	}
	runs := numberRun.FindAllString(word, -1)
	last := rune(word[len(word)-1])
	if len(runs) > 1 || len(runs) == 1 && (len(runs[0]) > longestNumber || !isDigit(last)) {
		return true
	}
	return len(word) >= shortestLetterHash && (unpronounceable.MatchString(word) || hasRandomCase(word))
}

// hasRandomCase tells bdVaJa from camelCase, whose pieces are words.
func hasRandomCase(word string) bool {
	words := camelWord.FindAllString(word, -1)
	count := len(words)
	short := len(slices.DeleteFunc(words, func(word string) bool { return len(word) > 2 }))
	return len(word) <= longestLetterHash && short >= 2 && short*2 > count
}

// generatedPattern returns a regular expression for the names that another build
// might have in place of a generated one, or "" if the name does not look generated.
func generatedPattern(name string) string {
	if m := moduleSuffix.FindStringSubmatch(name); m != nil {
		return regexp.QuoteMeta(m[1]) + `[\w-]+`
	}
	var shape strings.Builder
	kept, end := false, 0
	words := nameWord.FindAllStringIndex(name, -1)
	for i, at := range words {
		word := name[at[0]:at[1]]
		shape.WriteString(regexp.QuoteMeta(name[end:at[0]]))
		end = at[1]
		if isHash(word) || i > 0 && i == len(words)-1 && toolPrefix.MatchString(name) {
			shape.WriteString(`[A-Za-z\d]+`)
			continue
		}
		kept = true
		shape.WriteString(numberRun.ReplaceAllLiteralString(word, `\d+`))
	}
	if !kept || !looksGenerated(name) && !numberRun.MatchString(name) {
		return ""
	}
	return shape.String() + regexp.QuoteMeta(name[end:])
}

// stableClasses picks the classes that seem to say what an element is.
func stableClasses(attribute string) []string {
	classes := strings.Fields(attribute)
	// Beside its sc- class, styled-components adds one of random letters, which may well be pronounceable.
	styled := slices.ContainsFunc(classes, func(class string) bool { return strings.Contains(class, "sc-") && looksGenerated(class) })
	return slices.DeleteFunc(classes, func(class string) bool {
		return !plainName.MatchString(class) || looksGenerated(class) || numberRun.MatchString(class) ||
			stateClass.MatchString(class) || utilityClass.MatchString(class) || styled && !strings.ContainsAny(class, "-_")
	})
}
