// Package line runs steps without the TUI, and prints each result as text or as a line of JSON.
package line

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/session/page"
)

// Runner runs one script, or the lines of a pipe. It owns the failures and the last list printed, and is for one goroutine.
type Runner struct {
	Actor *actions.Actor
	Out   io.Writer
	// File names the script in failures. It is empty for stdin.
	File string

	JSON      bool
	KeepGoing bool
	// Quiet leaves the list out of the text, unless a step asks for it.
	Quiet bool

	failed []*page.Failure
	// lost says which downloads were not saved after the last step.
	lost []string
	// printed is the last list that the text showed in full.
	printed *page.Snapshot
	buffer  []byte
}

// Run runs steps in order. A step that fails is no error: see [Runner.Failures].
func (r *Runner) Run(ctx context.Context, steps []actions.Step) error {
	for _, step := range steps {
		if more, err := r.answer(ctx, r.Actor.Do(ctx, step)); !more {
			return r.finish(ctx, err)
		}
	}
	return r.finish(ctx, nil)
}

// Converse answers each line of in before it reads the next.
func (r *Runner) Converse(ctx context.Context, in io.Reader) error {
	lines := script.NewReader(in)
	for {
		line, err := next(ctx, lines)
		if errors.Is(err, io.EOF) {
			return r.finish(ctx, nil)
		}
		if fault, ok := errors.AsType[*page.Error](err); ok {
			return r.finish(ctx, &actions.SyntaxError{Fault: fault})
		}
		if err != nil {
			return err
		}
		if more, err := r.answer(ctx, r.Actor.DoLine(ctx, line)); !more {
			return r.finish(ctx, err)
		}
	}
}

// next gives up on a read when ctx ends, since nothing can interrupt one on stdin.
func next(ctx context.Context, lines *script.Reader) (script.Line, error) {
	var line script.Line
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = lines.Next()
		read <- err
	}()
	select {
	case err := <-read:
		return line, err
	case <-ctx.Done():
		return script.Line{}, ctx.Err()
	}
}

// answer prints a result in one write, and reports whether to go on.
func (r *Runner) answer(ctx context.Context, result *actions.Result) (more bool, err error) {
	if r.JSON {
		r.buffer = append(result.AppendJSON(r.buffer[:0]), '\n')
	} else {
		r.buffer = append(r.buffer[:0], r.text(result)...)
	}
	if _, err := r.Out.Write(r.buffer); err != nil {
		return false, fmt.Errorf("cannot print the result: %w", err)
	}
	if !result.OK() {
		r.failed = append(r.failed, result.Error)
	}
	return ctx.Err() == nil && (result.OK() || r.KeepGoing), ctx.Err()
}

// finish waits for the downloads that the steps began, which would end with the browser. It passes on why the run ends.
func (r *Runner) finish(ctx context.Context, reason error) error {
	ended, err := r.Actor.AwaitDownloads(ctx)
	for _, event := range ended {
		if event.Problem {
			r.lost = append(r.lost, event.Text)
		} else if !r.JSON { // where each line is a step's
			_, printErr := fmt.Fprintln(r.Out, indent+actions.EventLine(event))
			err = cmp.Or(err, printErr)
		}
	}
	return cmp.Or(reason, err)
}

// Failures sums up the steps that failed and the downloads that were lost, or is empty if all went well.
func (r *Runner) Failures() string {
	var failures []string
	if failed := r.failed; len(failed) == 1 {
		failures = append(failures, fmt.Sprintf("the step at %s failed (%s)", r.place(failed[0]), failed[0].Kind))
	} else if len(failed) > 1 {
		failures = append(failures, fmt.Sprintf("%d steps failed, the first at %s (%s)", len(failed), r.place(failed[0]), failed[0].Kind))
	}
	return strings.Join(append(failures, r.lost...), "; ")
}

func (r *Runner) place(failure *page.Failure) string {
	if r.File == "" {
		return fmt.Sprintf("line %d", failure.Line)
	}
	return fmt.Sprintf("%s:%d", page.Clean(r.File), failure.Line)
}

const indent = "  "

// maxEcho is how many characters of a step that failed are printed.
const maxEcho = 500

func (r *Runner) text(result *actions.Result) string {
	var out strings.Builder
	lines := slices.Concat(result.Details, result.Notices())
	switch failure := result.Error; {
	case failure == nil:
		fmt.Fprintf(&out, "✓ %s (%d ms)\n", result.Message, result.Duration.Milliseconds())
	case result.Source.Args == nil:
		fmt.Fprintf(&out, "✗ %s, column %d: %s: %s\n", r.place(failure), failure.Column, failure.Kind, failure.Message)
		out.WriteString(script.Caret(result.Step, failure.Column) + "\n")
	default:
		fmt.Fprintf(&out, "✗ %s: %s\n", r.place(failure), page.Shorten(result.Step, maxEcho))
		if reason := string(failure.Kind) + ": " + failure.Message; !slices.Contains(lines, reason) {
			lines = slices.Insert(lines, 0, reason)
		}
	}
	for _, line := range lines {
		out.WriteString(indent + strings.ReplaceAll(line, "\n", "\n"+indent) + "\n")
	}
	r.writeList(&out, result)
	return out.String()
}

// writeList prints the whole list whenever its numbers have changed, so that a
// number always means what the reader last saw. Otherwise the changed rows will do.
func (r *Runner) writeList(out *strings.Builder, result *actions.Result) {
	list := result.Page
	asked := result.Source.Is[*actions.List]()
	switch {
	case list.Blocked != nil, r.Quiet && !asked:
	case asked, !sameNumbers(r.printed, list):
		r.printed = list
		fmt.Fprintf(out, "%stab %d: %s\n", indent, list.Tab, strings.TrimSpace(list.Title+"  "+list.URL))
		actions.WriteRows(out, indent+indent, list.Elements)
	default:
		for _, row := range result.Diff.Changed {
			out.WriteString(indent + indent + actions.RowLine(row) + "\n")
		}
	}
}

func sameNumbers(a, b *page.Snapshot) bool {
	return a != nil && a.Tab == b.Tab && (len(a.Elements) > 0 || a.URL == b.URL) &&
		slices.EqualFunc(a.Elements, b.Elements, func(a, b page.Element) bool { return a.Ref == b.Ref && a.Context == b.Context })
}
