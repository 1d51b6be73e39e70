// Package record turns the steps that an executor runs into a script that a fresh browser can replay.
package record

import "dowser/actions"

// ToFile writes the steps that x runs to a script file.
func ToFile(x *actions.Executor, path string) (done func() error, err error) {
	return actions.RecordTo(x, path) // SHIM
}
