package inpage

import (
	"encoding/json"
	"time"
)

// BeginAction has a document follow the work that input sets off from now on.
func BeginAction() Command { return command("beginAction") }

// EndAction has a document stop following work, and drop its guards.
func EndAction() Command { return command("endAction") }

// ExpectWorkers has a document wait anew for the answers that its workers owe.
func ExpectWorkers() Command { return command("expectWorkers") }

// Settled is how a document's wait for an action's work ended.
type Settled struct {
	// Pending names what still runs at the timeout, and Left what runs and is not waited for.
	Pending, Left []string
	// Worked says that there was any work.
	Worked bool
	// Waits say how long each piece was waited for. Only a label holds the page's text.
	Waits []struct {
		Kind, Label string
		MS          float64
	}
}

// Settle waits for the work that the action has caused in a document. A page learns of a scroll only on its next frame.
func Settle(timeout time.Duration, scrolled bool) Call[Settled] {
	return call[Settled]("settle", timeout.Milliseconds(), scrolled)
}

// DeclinePrompts returns a script for each new document, which declines the browser's prompts and the links of other schemes.
func DeclinePrompts(ownSchemes []string) string {
	schemes, _ := json.Marshal(ownSchemes) // strings always can be
	return "globalThis.dowser?.declinePrompts(" + string(schemes) + ")"
}
