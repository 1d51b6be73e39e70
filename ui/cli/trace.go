package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/chrome"
)

// traceFile is the file of --trace. The app's lock guards it.
type traceFile struct {
	*chrome.Trace
	path string
	file *os.File
	// secrets are the executor's, once there is one.
	secrets atomic.Pointer[secret.Store]
}

// open makes the file, once. It replaces an earlier trace, but no other file.
func (t *traceFile) open() error {
	const start = `{"time":`
	if t.path == "" || t.file != nil {
		return nil
	}
	file, err := os.OpenFile(t.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("cannot write --trace: %w", err)
	}
	first := make([]byte, len(start))
	n, _ := file.ReadAt(first, 0) // a new file has nothing to read
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || (n > 0 && string(first) != start) {
		return errors.Join(fmt.Errorf("--trace %s exists and is not a trace; choose another name", t.path), file.Close())
	}
	t.file, t.Trace = file, chrome.NewTrace(file, t.mask)
	return errors.Join(file.Chmod(0o600), file.Truncate(0))
}

func (t *traceFile) mask(text string) string {
	if known := t.secrets.Load(); known != nil {
		text = known.Text(text)
	}
	return secret.Redact(text)
}

// follow has the trace mask an executor's secrets and mark its steps, of which it gets only the verb.
func (t *traceFile) follow(x *actions.Executor) *actions.Executor {
	if t.file != nil {
		t.secrets.Store(x.Secrets())
		x.OnStart(func(_ context.Context, r actions.Request) { t.Step(r.Source.Verb().Name, 0, "") })
		x.OnResult(func(_ context.Context, r *actions.Result) {
			outcome := "done"
			if r.Error != nil {
				outcome = string(r.Error.Kind)
			}
			t.Step(r.Source.Verb().Name, r.Duration, outcome)
		})
	}
	return x
}
