package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"

	"github.com/adrg/xdg"

	"dowser/actions"
)

const (
	socketName = "mcp.sock"
	// maxSocketPath is what fits in a socket's address on macOS; Linux takes four bytes more.
	maxSocketPath = 103
	maxGreeting   = 64 << 10
)

// greeting is the first line from a joining agent. All that follows is MCP.
type greeting struct {
	// Folder is the agent's working folder, the one that it may write in.
	Folder string `json:"folder"`
}

// socketFolder is under the home folder and not XDG_RUNTIME_DIR or TMPDIR, since
// MCP clients start their servers with little in the environment but HOME.
func socketFolder() string { return filepath.Join(xdg.StateHome, "dowser", "agent") }

// address reaches the socket in an open folder, however long the folder's path is.
func address(folder *os.File) string {
	path := filepath.Join(folder.Name(), socketName)
	if len(path) > maxSocketPath && runtime.GOOS == "linux" {
		return fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName)
	}
	return path
}

// Listener serves the agents that join through the socket.
type Listener struct {
	// Path is the socket's.
	Path string

	folder *os.File
	stop   context.CancelFunc
	served sync.WaitGroup
}

// Listen opens a socket that only this user can reach. Each agent that joins gets an actor of its own on x.
func Listen(ctx context.Context, x *actions.Executor) (*Listener, error) {
	folder, err := claimFolder()
	if err != nil {
		return nil, err
	}
	l := &Listener{Path: filepath.Join(folder.Name(), socketName), folder: folder}
	_ = os.Remove(l.Path) // left by a dowser that was killed; if it stays, Listen says so
	socket, err := new(net.ListenConfig).Listen(ctx, "unix", address(folder))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the agents' socket: %w", err), folder.Close())
	}
	ctx, l.stop = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	l.served.Go(func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			l.served.Go(func() { serveJoined(ctx, x, conn) })
		}
	})
	if err := os.Chmod(l.Path, 0o600); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// claimFolder makes the socket's folder private, and locks it. The lock ends with
// the process, which a socket's file does not.
func claimFolder() (*os.File, error) {
	if err := os.MkdirAll(socketFolder(), 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(socketFolder())
	if err != nil {
		return nil, err
	}
	if err = folder.Chmod(0o700); err == nil {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = errors.New("another dowser --agent is running; quit it first, since agents would not know which to join")
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// Close cancels the agents' calls, disconnects them and removes the socket.
func (l *Listener) Close() error {
	l.stop()
	l.served.Wait()
	return l.folder.Close()
}

// serveJoined has nobody to tell of a broken connection: the agent's own end sees it.
func serveJoined(ctx context.Context, x *actions.Executor, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	in := bufio.NewReaderSize(conn, maxGreeting)
	var hello greeting
	if line, err := in.ReadSlice('\n'); err == nil && json.Unmarshal(line, &hello) == nil && filepath.IsAbs(hello.Folder) {
		_ = Serve(ctx, x.Agent(hello.Folder), io.NopCloser(in), conn)
	}
}

// Join carries MCP between a client on in and out and a running dowser --agent.
// It returns nil once the client has left.
func Join(ctx context.Context, workingFolder string, in io.Reader, out io.Writer) error {
	conn, err := dial(ctx)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("there is no dowser to join at %s; start dowser --agent in a terminal first", socketFolder())
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(greeting{Folder: workingFolder}); err != nil {
		return err
	}
	ended := make(chan error, 2)
	carry := func(to io.Writer, from io.Reader, outcome error) {
		_, _ = io.Copy(to, from)
		ended <- outcome
	}
	go carry(conn, in, nil)
	go carry(out, conn, errors.New("the dowser --agent that this agent had joined has quit"))
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func dial(ctx context.Context) (net.Conn, error) {
	folder, err := os.Open(socketFolder())
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return new(net.Dialer).DialContext(ctx, "unix", address(folder))
}
