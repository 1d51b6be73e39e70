package playground

import (
	"embed"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strings"
)

//go:embed pages static
var files embed.FS

// sitePage is one page: its template is pages/NAME.html.
type sitePage struct {
	Path, Name, Title string
	// Bare pages are shown in a frame or a popup, without the site's header.
	Bare bool
}

func sitePages() []sitePage {
	return []sitePage{
		{Path: "/", Name: "home", Title: "Playground"},
		{Path: "/shop", Name: "shop", Title: "Shop"},
		{Path: "/board", Name: "board", Title: "Board"},
		{Path: "/form", Name: "form", Title: "Form"},
		{Path: "/frame", Name: "frame", Title: "Frame"},
		{Path: "/dialogs", Name: "dialogs", Title: "Dialogs"},
		{Path: "/account", Name: "account", Title: "Account"},
		{Path: "/failures", Name: "failures", Title: "Failures"},
		{Path: "/review", Name: "review", Title: "Review", Bare: true},
		{Path: "/help", Name: "help", Title: "Help", Bare: true},
	}
}

// pageData is what a template is given.
type pageData struct {
	sitePage
	Pages []sitePage
	// User is who is signed in, and Refused says that a sign-in just failed.
	User    string
	Refused bool
}

const (
	userCookie = "playground_user"
	// practicePassword guards nothing: the account page hints at it.
	practicePassword = "teapot"
	maxFormBytes     = 1 << 10
)

func newSite() (http.Handler, error) {
	mux := http.NewServeMux()
	for _, p := range sitePages() {
		layout, err := template.ParseFS(files, "pages/layout.html", "pages/"+p.Name+".html")
		if err != nil {
			return nil, err
		}
		pattern := "GET " + p.Path
		if p.Path == "/" {
			pattern += "{$}"
		}
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			data := pageData{sitePage: p, Pages: sitePages(), User: userOf(r), Refused: r.URL.Query().Has("refused")}
			_ = layout.Execute(w, data) // it fails only when the browser has gone
		})
	}
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.HandleFunc("POST /account/sign-in", signIn)
	mux.HandleFunc("POST /account/sign-out", signOut)
	mux.HandleFunc("GET /prices.csv", sendPrices)
	mux.HandleFunc("POST /api/orders", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	mux.HandleFunc("GET /api/stock", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the stock service is down", http.StatusInternalServerError)
	})
	mux.HandleFunc("GET /never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("GET /hang-up", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	return mux, nil
}

func userOf(r *http.Request) string {
	cookie, err := r.Cookie(userCookie)
	if err != nil {
		return ""
	}
	user, _ := url.QueryUnescape(cookie.Value) // a mangled cookie is nobody
	return user
}

func signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	user := strings.TrimSpace(r.PostFormValue("user"))
	if user == "" || r.PostFormValue("password") != practicePassword {
		http.Redirect(w, r, "/account?refused", http.StatusSeeOther)
		return
	}
	const month = 30 * 24 * 60 * 60
	setUser(w, r, user, month)
}

func signOut(w http.ResponseWriter, r *http.Request) { setUser(w, r, "", -1) }

// setUser keeps the login in a cookie and not in storage: cookies ignore the
// port, so a saved state still works when the next run gets another one.
func setUser(w http.ResponseWriter, r *http.Request, user string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: userCookie, Value: url.QueryEscape(user), Path: "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	http.Redirect(w, r, "/account", http.StatusSeeOther)
}

func sendPrices(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/csv")
	w.Header().Set("Content-Disposition", `attachment; filename="prices.csv"`)
	_, _ = io.WriteString(w, "product,price\nTeapot,24\nKettle,39\nMug,8\n")
}
