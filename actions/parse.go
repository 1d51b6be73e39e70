package actions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dowser/actions/script"
	"dowser/session/page"
	"dowser/session/selector"
)

// Parse reads one step: a verb with its arguments, or a tool call in JSON or
// call syntax. Its error is a [*SyntaxError].
func Parse(line string) (Step, error) { return ParseLine(script.Line{Text: line}) }

// ParseLine is [Parse] for a line of a script.
func ParseLine(line script.Line) (Step, error) {
	step, fault := parseStep(line.Text)
	if fault != nil {
		fault = mistakeFault(line.Text, fault)
		fault.Line = max(line.Number, 1)
		return Step{}, &SyntaxError{Fault: fault, Text: HideSecrets(line.Text)}
	}
	step.Line, step.Comments, step.source = line.Number, line.Comments, line.Text
	return step, nil
}

func parseStep(line string) (Step, *page.Error) {
	words, fault := script.Scan(line)
	if fault != nil {
		return Step{}, fault
	}
	if words.AtCall() {
		call, fault := words.Call()
		if fault != nil {
			return Step{}, fault
		}
		return bindCall(call)
	}
	if words.Done() {
		return Step{}, script.Faultf(1, "the step is empty").Advise("try visit URL, click T or list")
	}
	name, fault := words.Word()
	if fault != nil {
		return Step{}, fault
	}
	verb, known := Lookup(name.Text)
	switch {
	case !known:
		return Step{}, unknownVerb(name.Text, name.Column)
	case verb.Tool && !words.Done():
		return Step{}, script.Faultf(words.Column(), "a tool's arguments go in parentheses, by name: %s", verb.Usage()[0])
	case verb.Tool:
		return bindCall(script.Call{Name: verb.Name, Column: name.Column})
	}
	return parseForms(verb, words)
}

// parseForms returns the first form that fits, or else the fault of the one that
// got furthest. A keyword binds: "scroll down x" is no selector.
func parseForms(verb Verb, words script.Scanner) (Step, *page.Error) {
	var best *formParser
	for i := range verb.Forms {
		p := &formParser{verb: rowOf(cloneArgs(verb.args)), words: words}
		p.fault = p.parse(p.verb.Forms[i])
		switch {
		case best != nil && best.hasKeyword && !p.hasKeyword:
		case p.fault == nil:
			return Step{Args: p.verb.args}, nil
		case best == nil, p.fault.Column > best.fault.Column, !best.hasKeyword && p.fault.Column == best.fault.Column:
			best = p
		}
	}
	return Step{}, best.fault
}

// formParser reads a step's arguments as one form of its verb.
type formParser struct {
	verb  Verb
	words script.Scanner
	fault *page.Error
	// hasKeyword is set once a keyword has been read, and hasText once a target or a text has.
	hasKeyword, hasText bool
	// openEnded says that the last target may have been meant to go on past its space.
	openEnded bool
}

func (p *formParser) parse(form Form) *page.Error {
	for i, param := range form {
		var fault *page.Error
		switch {
		case p.words.Done() && param.Optional:
		case param.Kind == KeywordParam:
			fault = p.keyword(param)
		case p.words.Done():
			fault = p.misuse(p.words.Column()+1, param.Name+" is missing")
		case param.Kind == TargetParam, param.Kind == SelectorParam:
			fault, p.hasText = p.target(param, form.takesRest(i)), true
		case param.Kind == NumberParam, param.Kind == IntegerParam:
			fault = p.number(param)
		default:
			fault, p.hasText = p.text(param, i == len(form)-1), true
		}
		if fault != nil {
			return fault
		}
	}
	if p.words.Done() {
		return nil
	}
	if p.hasText {
		return p.misuse(p.words.Column(), "too many words (put quotes around a selector or text that has spaces)")
	}
	return p.misuse(p.words.Column(), "too many words")
}

func (p *formParser) misuse(column int, problem string) *page.Error {
	return script.Faultf(column, "%s", problem).Advise("write %s", strings.Join(p.verb.Usage(), ", or "))
}

func (p *formParser) keyword(param Param) *page.Error {
	ahead := p.words
	word, fault := ahead.Word()
	if mode := strings.ToLower(word.Text); fault == nil && word.Form == script.Bare && slices.Contains(param.Choices, mode) {
		p.words, p.hasKeyword = ahead, true
		param.add(mode)
		return nil
	}
	if param.Optional {
		return nil
	}
	return p.misuse(p.words.Column(), "a keyword is missing or misspelt")
}

func (p *formParser) number(param Param) *page.Error {
	word, fault := p.words.Word()
	if fault != nil {
		return fault
	}
	n, ok := readNumber(word.Text, param.Kind == IntegerParam)
	if !ok {
		return p.misuse(word.Column, param.Name+" must be "+param.Kind.wants())
	}
	param.add(n)
	return nil
}

// maxNumber bounds pixels, seconds and tab numbers, so that no sum overflows.
const maxNumber = 1e9

func readNumber(text string, whole bool) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && math.Abs(n) <= maxNumber && (!whole || n == math.Trunc(n))
}

func (k ParamKind) wants() string {
	switch k {
	case NumberParam:
		return "a number, at most a billion"
	case IntegerParam, TargetParam:
		return "a whole number, at most a billion"
	case BoolParam:
		return "true or false"
	default:
		return "text in quotes"
	}
}

var unquotedPhrase = regexp.MustCompile(`(?:^|\s)(?:text|link|link_text|partial_link|partial_link_text)=[^\s"'/]*$`)

func (p *formParser) target(param Param, rest bool) *page.Error {
	read := p.chain
	if rest {
		read = p.words.Rest
	}
	word, fault := read()
	if fault != nil {
		return fault
	}
	if word.Form == script.Secret {
		return script.Faultf(word.Column, "a secret cannot be a target")
	}
	if index, ok := readIndex(word.Text); ok && param.Kind == TargetParam {
		param.add(Number(index))
		return nil
	}
	if fault := p.refuseWordsAfterNumber(word); fault != nil && param.Kind == TargetParam {
		return fault
	}
	if word.Form == script.Bare && strings.HasPrefix(word.Text, "--") {
		return p.misuse(word.Column, "no such option")
	}
	p.openEnded = word.Form == script.Bare && unquotedPhrase.MatchString(word.Text)
	param.add(Selector(word.Text))
	if param.Kind == SelectorParam && CallSelectors(word.Text) != nil {
		return nil
	}
	return p.selector(word)
}

func (p *formParser) selector(word script.Word) *page.Error {
	parsed, err := selector.Parse(word.Text)
	if err == nil && p.verb.args.row().WantsAbsence {
		return refuseUnmatchable(word, parsed)
	}
	fault := page.AsError(err)
	if fault == nil {
		return nil
	}
	if punctuatedWords.MatchString(word.Text) {
		fault = fault.Advise("to find these words, write text= before them")
	}
	// Past an escape this is a little off, but still inside the word.
	fault.Column = word.Column + max(fault.Column, 1) - 1
	if word.Form == script.Quoted {
		fault.Column++
	}
	return fault
}

// refuseWordsAfterNumber refuses what follows a number, which would otherwise be blamed on a selector.
func (p *formParser) refuseWordsAfterNumber(word script.Word) *page.Error {
	end := firstSpace(word.Text)
	rest := strings.TrimSpace(word.Text[end:])
	if _, number := readIndex(word.Text[:end]); !number || rest == "" || word.Form != script.Bare {
		return nil
	}
	column := word.Column + utf8.RuneCountInString(strings.TrimSuffix(word.Text, rest))
	if strings.HasPrefix(rest, "#") {
		return script.Faultf(column, selector.TrailingComment)
	}
	return p.misuse(column, "too many words after the number")
}

// readIndex accepts any run of digits: one that is too large for an int is past
// the end of every list all the same.
func readIndex(text string) (int, bool) {
	index, err := strconv.Atoi(text)
	return index, err == nil || errors.Is(err, strconv.ErrRange) && strings.Trim(text, "+-0123456789") == ""
}

// chain reads one word, and with it those that ">>" or ">" join to it.
func (p *formParser) chain() (script.Word, *page.Error) {
	line := p.words.Peek()
	word, fault := p.words.Word()
	if _, number := readIndex(word.Text); number || word.Form != script.Bare {
		return word, fault
	}
	for rest := p.words.Peek(); fault == nil && isCombinator(rest[:firstSpace(rest)]); rest = p.words.Peek() {
		if _, fault = p.words.Word(); fault == nil {
			_, fault = p.words.Word()
		}
		word.Text = strings.TrimSpace(line[:len(line)-len(p.words.Peek())])
	}
	return word, fault
}

func isCombinator(word string) bool { return word == ">>" || word == ">" }

func firstSpace(text string) int {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return i
	}
	return len(text)
}

func (p *formParser) text(param Param, last bool) *page.Error {
	rest := p.words.Peek()
	several := param.repeats() && (param.Kind == FileParam || script.StartsQuoted(rest) || script.IsSecret(rest[:firstSpace(rest)]))
	read := p.words.Rest
	switch {
	case param.Kind == ProseParam:
	case !last, several, param.Kind == WordParam, script.StartsQuoted(rest):
		read = p.words.Word
	case firstSpace(rest) == len(rest):
	case p.openEnded:
		return script.Faultf(p.words.Column(), "it is not clear where the selector ends and %s starts", param.Name).
			Advise("put quotes around the one that has spaces")
	case slices.ContainsFunc(strings.Fields(rest), script.IsSecret):
		return script.Faultf(p.words.Column(), "a $NAME secret must be all of %s", param.Name).Advise("put the text in quotes to mean it as it stands")
	}
	for {
		word, fault := read()
		if fault != nil {
			return fault
		}
		// No address, file or key is likely to hold a mistake. A text may, and is taken as it stands.
		if slices.Contains([]ParamKind{URLParam, FileParam, KeyParam}, param.Kind) && (word.Text != "#" || param.Kind != KeyParam) {
			if fault := refuseMistake(word); fault != nil {
				return fault
			}
		}
		param.add(Text{Value: word.Text, Secret: word.Form == script.Secret})
		if !several || p.words.Done() {
			return nil
		}
	}
}

const (
	maxSteps = 100_000
	// maxFaults is how many of a script's faults are reported at once.
	maxFaults = 10
)

// ParseFile reads a script file with [ParseScript].
func ParseFile(path string) ([]Step, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ParseScript(path, file)
}

// ParseScript reads a whole script; name is what its faults call it. The error
// joins a [*SyntaxError] for each of the first few lines that are at fault.
func ParseScript(name string, source io.Reader) ([]Step, error) {
	text, err := io.ReadAll(io.LimitReader(source, script.MaxScriptBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > script.MaxScriptBytes {
		return nil, fmt.Errorf("%s is larger than a script's limit of %d MiB", name, script.MaxScriptBytes>>20)
	}
	var steps []Step
	var faults []error
	for lines := script.NewReader(bytes.NewReader(text)); len(faults) < maxFaults; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			faults = append(faults, &SyntaxError{File: name, Fault: page.AsError(err)})
			break
		}
		if len(steps) == maxSteps {
			return nil, fmt.Errorf("%s has more than a script's limit of %d steps", name, maxSteps)
		}
		step, err := ParseLine(line)
		if fault, failed := errors.AsType[*SyntaxError](err); failed {
			fault.File = name
			faults = append(faults, fault)
		}
		steps = append(steps, step)
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return steps, nil
}
