package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dowser/session/sessiontest"
)

func TestAnAgentWorksOverStdioAndDownloadsIntoItsFolder(t *testing.T) {
	site := sessiontest.Serve(t, `<a href="/bill">Bill</a>`)
	site.Mux.HandleFunc("/bill", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=bill.txt")
		fmt.Fprint(w, "12 pounds")
	})
	cmd, tmp := command(t, "dowser", "mcp")
	cmd.Dir = t.TempDir()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)
	if err != nil {
		t.Fatal(err)
	}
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
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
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

func TestASignalEndsTheMCPServer(t *testing.T) {
	p := start(t, "dowser", "mcp")
	fmt.Fprintln(p.in, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`)
	p.line()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.endsWith(130)
}
