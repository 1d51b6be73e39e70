package actions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dowser/actions/script"
	"dowser/session/page"
)

// Completion is one way to go on with a half-typed step.
type Completion struct {
	// Line is the whole line, with its last word completed.
	Line string
	// Label is the completed word, or a verb's usage.
	Label   string
	Summary string
}

// Complete offers verbs, tools, keywords, argument names, keys and files for the end of line.
func Complete(line string) []Completion {
	typed := strings.TrimLeft(line, " ")
	end := strings.IndexAny(typed, " (")
	if end < 0 {
		return completeVerb(strings.ToLower(typed))
	}
	verb, known := Lookup(typed[:end])
	switch {
	case !known:
		return nil
	case verb.Tool:
		return completeArgument(verb, line)
	}
	cut := strings.LastIndexByte(line, ' ') + 1
	var found []Completion
	for _, form := range verb.Forms {
		param, ok := paramAfter(form, line[:cut])
		if !ok {
			continue
		}
		for _, word := range param.candidates(line[cut:]) {
			completion := Completion{Line: line[:cut] + word, Label: strings.TrimSpace(word)}
			if hasPrefixFold(word, line[cut:]) && !slices.Contains(found, completion) {
				found = append(found, completion)
			}
		}
	}
	return found
}

func completeVerb(typed string) []Completion {
	var found []Completion
	for _, verb := range Verbs() {
		if !strings.HasPrefix(verb.Name, typed) {
			continue
		}
		line := verb.Name
		if verb.Tool {
			line += "("
		} else if len(verb.Forms[0]) > 0 {
			line += " "
		}
		found = append(found, Completion{Line: line, Label: strings.Join(verb.Usage(), " · "), Summary: verb.Summary})
	}
	return found
}

func completeArgument(tool Verb, line string) []Completion {
	cut := strings.LastIndexAny(line, "(, ") + 1
	var found []Completion
	for _, param := range tool.Forms[0] {
		if strings.Contains(line[:cut], param.Name+"=") {
			continue
		}
		words := []string{param.Name + "="}
		if strings.Contains(line[cut:], "=") {
			words = mapped(param.Choices, func(choice string) string { return param.Name + "=" + script.QuoteJSON(choice) })
		}
		for _, word := range words {
			if strings.HasPrefix(word, line[cut:]) {
				found = append(found, Completion{Line: line[:cut] + word, Label: word, Summary: param.Summary})
			}
		}
	}
	return found
}

// paramAfter finds the parameter of form that follows the words typed so far.
func paramAfter(form Form, typed string) (Param, bool) {
	words, fault := script.Scan(typed)
	if fault == nil {
		_, fault = words.Word()
	}
	for _, param := range form {
		if fault != nil {
			break
		}
		if words.Done() || param.repeats() {
			return param, true
		}
		var word script.Word
		if word, fault = words.Word(); param.Kind == KeywordParam && !slices.Contains(param.Choices, word.Text) {
			break
		}
	}
	return Param{}, false
}

func (p Param) candidates(typed string) []string {
	switch p.Kind {
	case KeywordParam:
		return mapped(p.Choices, func(choice string) string { return choice + " " })
	case KeyParam:
		return strings.Fields("Enter Escape Tab Space Backspace Delete ArrowDown ArrowUp ArrowLeft ArrowRight Home End PageDown PageUp")
	case FileParam:
		return CompleteFile(typed)
	default:
		return nil
	}
}

// CompleteFile lists the paths that start with a half-typed one. Hidden files wait for their dot.
func CompleteFile(typed string) []string {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Join(ExpandHome(folder), "."))
	var paths []string
	for _, entry := range entries {
		path := folder + entry.Name()
		if entry.IsDir() {
			path += "/"
		}
		if hasPrefixFold(path, typed) && (start != "" || entry.Name()[0] != '.') && path == page.Defuse(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ExpandHome does for ~/ what a shell would have done.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func hasPrefixFold(text, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(text), strings.ToLower(prefix))
}
