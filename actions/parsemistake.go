package actions

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"dowser/actions/script"
	"dowser/session/page"
	"dowser/session/selector"
)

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
