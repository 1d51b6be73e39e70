package session

import "syscall"

// SignalBrowser sends a signal to the browser's main process.
func (s *Session) SignalBrowser(signal syscall.Signal) {
	_ = s.connection().process.cmd.Process.Signal(signal)
}
