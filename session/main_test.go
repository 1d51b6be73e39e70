package session_test

import (
	"testing"

	"go.uber.org/goleak"

	"dowser/session/sessiontest"
)

// suite runs the tests and closes their browsers, which must leave no goroutine behind.
type suite struct{ *testing.M }

func (s suite) Run() int { return sessiontest.Run(s.M) }

func TestMain(m *testing.M) { goleak.VerifyTestMain(suite{m}) }
