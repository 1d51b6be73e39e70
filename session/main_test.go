package session_test

import (
	"testing"

	"dowser/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }
