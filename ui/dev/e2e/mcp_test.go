package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dowser/session/sessiontest"
)

func TestAnAgentWorksOverStdioAndDownloadsIntoItsFolder(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<a href="/bill">Bill</a>`)
	site.Mux.HandleFunc("/bill", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=bill.txt")
		fmt.Fprint(w, "12 pounds")
	})
	cmd, tmp := command(t, "dowser", "mcp")
	client := connect(t, cmd)
	for _, call := range []mcp.CallToolParams{
		{Name: "browser_visit", Arguments: map[string]any{"url": site.URL}},
		{Name: "browser_click", Arguments: map[string]any{"citation_id": 1, "element_index": 0}},
	} {
		result, err := client.CallTool(t.Context(), &call)
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, "citation_id: 1\n") {
			t.Fatal(text)
		}
	}
	for deadline := time.Now().Add(waitTimeout); ; time.Sleep(20 * time.Millisecond) {
		if bill, _ := os.ReadFile(filepath.Join(cmd.Dir, "dowser-downloads", "bill.txt")); string(bill) == "12 pounds" {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("the download is not in the working folder")
		}
	}
	if err := client.Close(); err != nil {
		t.Errorf("the server did not exit with 0: %v", err)
	}
	if err := leftBehind(tmp); err != nil {
		t.Error(err)
	}
}

func TestAnAgentOpensFilesOnlyIfAllowed(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, []byte("<button>Local</button>"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{"forbidden": {"mcp"}, `button "Local"`: {"mcp", "--allow-files"}} {
		cmd, _ := command(t, "dowser", args...)
		client := connect(t, cmd)
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_visit", Arguments: map[string]any{"url": "file://" + file}})
		if err := errors.Join(err, client.Close()); err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, want) {
			t.Errorf("%v: want %s in\n%s", args, want, text)
		}
	}
}

// connect starts an MCP server in an empty folder.
func connect(t *testing.T, cmd *exec.Cmd) *mcp.ClientSession {
	t.Helper()
	cmd.Dir = t.TempDir()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: waitTimeout}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestASignalEndsTheMCPServer(t *testing.T) {
	t.Parallel()
	p := start(t, "dowser", "mcp")
	fmt.Fprintln(p.in, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`)
	p.line()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.endsWith(130)
}
