package main

import (
	"bytes"
	"embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed pages
var pageFiles embed.FS

// pythonDocs is where Debian's python3.11-doc puts its site.
const pythonDocs = "/usr/share/doc/python3.11/html"

// panelControls is how many controls the panel adds to each page.
const panelControls = 8

// benchPage is a page with the panel at its top.
type benchPage struct {
	name, path string
	// controls is the least that a whole list of it holds.
	controls int
}

func stockPage(controls int) benchPage {
	return benchPage{grouped(controls) + " controls", "/stock/" + strconv.Itoa(controls), controls}
}

func busyPage(controls int) benchPage {
	return benchPage{grouped(controls) + " controls, changing every frame", "/busy/" + strconv.Itoa(controls), controls}
}

// variedPages are pages of other builds than the stock list's.
func variedPages() []benchPage {
	pages := []benchPage{{"React, 5,000 controls", "/react", 5000}, {"50 frames", "/frames", 50 * 20}}
	if _, err := os.Stat(pythonDocs); err == nil {
		pages = append(pages, benchPage{"Python's full index", "/python/genindex-all.html", 10000})
	} else {
		fmt.Fprintln(os.Stderr, "Python's full index is left out: install Debian's python3.11-doc to measure it")
	}
	return pages
}

// stockList is a list of books, with four controls a row. Two of them share their names with every other row's.
func stockList(controls int) string {
	var out strings.Builder
	out.WriteString("<ul>")
	for i := range controls / 4 {
		fmt.Fprintf(&out, `<li><a href="#book-%[1]d">Book %[1]d</a> <em>%[2]d in stock</em> `+
			`<input aria-label="Copies of book %[1]d" size="3"> <label><input type="checkbox"> Reserve</label> `+
			`<button type="button">Lend</button></li>`, i, i%7)
	}
	return out.String() + "</ul>"
}

// servePages starts the pages' server on loopback.
func servePages() *httptest.Server {
	mux := http.NewServeMux()
	panel, _ := pageFiles.ReadFile("pages/panel.html") // embedded, so it cannot fail
	html := func(pattern string, body func(controls int) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			controls, _ := strconv.Atoi(r.PathValue("controls")) // some patterns have none
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, `<!doctype html><title>Bench</title><link rel="icon" href="data:,"><body>`, body(controls))
		})
	}
	html("/stock/{controls}", func(n int) string { return string(panel) + stockList(n-panelControls) })
	html("/busy/{controls}", func(n int) string {
		return string(panel) + stockList(n-panelControls) + `<script type="module" src="/pages/busy.js"></script>`
	})
	html("/react", func(int) string { return string(panel) + `<script src="/react.js"></script>` })
	html("/frames", func(int) string { return string(panel) + strings.Repeat(`<iframe src="/framed"></iframe>`, 50) })
	html("/framed", func(int) string { return stockList(20) })

	bundle := sync.OnceValues(exec.Command("node_modules/.bin/esbuild", "--bundle", "--minify", "ui/dev/bench/pages/react.js").Output)
	mux.HandleFunc("/react.js", func(w http.ResponseWriter, r *http.Request) { send(w, r, bundle) })
	mux.HandleFunc("/python/genindex-all.html", func(w http.ResponseWriter, r *http.Request) {
		send(w, r, func() ([]byte, error) {
			index, err := os.ReadFile(pythonDocs + "/genindex-all.html")
			return regexp.MustCompile(`<body[^>]*>`).ReplaceAll(index, append([]byte("<body>"), panel...)), err
		})
	})
	mux.Handle("/python/", http.StripPrefix("/python", http.FileServer(http.Dir(pythonDocs))))
	mux.Handle("/pages/", http.FileServerFS(pageFiles))
	mux.HandleFunc("/answer-in-100-ms", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		w.WriteHeader(http.StatusNoContent)
	})
	return httptest.NewServer(mux)
}

func send(w http.ResponseWriter, r *http.Request, content func() ([]byte, error)) {
	body, err := content()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(body))
}
