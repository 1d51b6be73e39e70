// Package parallel runs one piece of work on several items at once.
package parallel

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each runs do for every item at once, and waits for them all. A panic is passed on to the caller.
func Each[T any](items []T, do func(i int, item T)) {
	if len(items) == 1 {
		do(0, items[0])
		return
	}
	var all sync.WaitGroup
	var bug atomic.Pointer[string]
	for i, item := range items {
		all.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					bug.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			do(i, item)
		})
	}
	if all.Wait(); bug.Load() != nil {
		panic(*bug.Load())
	}
}
