package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"dowser/actions"
)

// ToFile writes the steps that x runs to a script file, each as it ends. The
// function that it returns closes the file, and says if the script is not whole.
func ToFile(x *actions.Executor, path string) (done func() error, err error) {
	if err := keepOlder(path); err != nil {
		return nil, fmt.Errorf("cannot record to %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	var mu sync.Mutex
	var failure error
	Start(x, func(_ context.Context, step Recorded) {
		mu.Lock()
		defer mu.Unlock()
		if step.Result == nil || len(step.Lines) == 0 {
			return
		}
		_, err := file.WriteString(strings.Join(step.Lines, "\n") + "\n")
		if err == nil && step.Lost {
			err = fmt.Errorf("no selector was found for %q", step.Result.Step)
		}
		if err != nil && failure == nil {
			failure = fmt.Errorf("the recording in %s is not whole: %w", path, err)
		}
	})
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		return errors.Join(failure, file.Close())
	}, nil
}

// keepOlder copies the script at path, if there is one, to path.bak: the run that
// replaces it may fail at its first step. It refuses any other kind of file.
func keepOlder(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		steps, err := actions.ParseFile(path)
		if err != nil {
			return errors.New("it exists and cannot be read as a script; choose another name")
		}
		older, err := os.ReadFile(path)
		if err != nil || len(steps) == 0 && bytes.HasPrefix(older, []byte("# failed")) {
			return err // a second bad run must not push the last good one out
		}
		return os.WriteFile(path+".bak", older, 0o600)
	}
	return nil
}
