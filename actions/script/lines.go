// Package script is the grammar of dowser's steps: lines, words, quoting,
// secrets and tool calls. It knows no verbs; package actions gives the words
// their meaning.
//
// Every fault is a [page.Error] with its place, which [Caret] can show.
package script

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dowser/session/page"
)

// The limits of a script.
const (
	MaxLineBytes   = 1 << 20
	MaxScriptBytes = 16 << 20
)

// Line is one step as it was written.
type Line struct {
	// Number counts from 1.
	Number int
	Text   string
	// Comments are the comment lines since the step before, without their "#".
	Comments []string
}

// Reader reads the lines that hold steps. It never reads ahead of the line that
// it returns, so it can serve a conversation on a pipe.
type Reader struct {
	scanner *bufio.Scanner
	number  int
	afterCR bool
}

// NewReader reads UTF-8, or the encoding that a byte order mark names.
func NewReader(source io.Reader) *Reader {
	r := &Reader{scanner: bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))}
	r.scanner.Buffer(nil, MaxLineBytes+len("\r\n"))
	r.scanner.Split(r.split)
	return r
}

// Next returns the next step's line. At the end it returns [io.EOF], and a Line
// with the comments that follow the last step.
func (r *Reader) Next() (Line, error) {
	var line Line
	for r.scanner.Scan() {
		r.number++
		text := strings.TrimSpace(r.scanner.Text())
		if comment, ok := strings.CutPrefix(text, "#"); ok {
			line.Comments = append(line.Comments, page.Defuse(strings.TrimSpace(comment)))
		} else if text != "" {
			line.Number, line.Text = r.number, r.scanner.Text()
			return line, nil
		}
	}
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		fault := tooLong()
		fault.Line = r.number + 1
		return line, fault
	case err != nil:
		return line, err
	}
	return line, io.EOF
}

// split ends a line at LF, CR or CRLF, without waiting to see what follows a CR.
func (r *Reader) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	start := 0
	if r.afterCR && bytes.HasPrefix(data, []byte("\n")) {
		start = 1
	}
	if length := bytes.IndexAny(data[start:], "\r\n"); length >= 0 {
		end := start + length
		r.afterCR = data[end] == '\r'
		return end + 1, data[start:end], nil
	}
	if atEOF && len(data) > start {
		return len(data), data[start:], nil
	}
	return 0, nil, nil
}

func tooLong() *page.Error {
	return Faultf(1, "the step is longer than the limit of %d MiB", MaxLineBytes>>20)
}
