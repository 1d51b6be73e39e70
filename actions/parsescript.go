package actions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"dowser/actions/script"
	"dowser/session/page"
)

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
	defer func() { _ = file.Close() }()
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
