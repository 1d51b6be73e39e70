package session_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/sessiontest"
)

func stateFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAStateKeepsWhatPlaywrightWouldLoseAndNamesWhatItCannot(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<script>
	const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
	const opening = indexedDB.open('db'), opened = done(opening);
	opening.onupgradeneeded = () => opening.result.createObjectStore('all');
	const all = async () => (await opened).transaction('all', 'readwrite').objectStore('all');
	async function store() {
		localStorage.packed = '\ud800';
		const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);
		const values = [0, '', null, NaN, new Map([[1, new Set(['a'])]]), new File(['hi'], 'a.txt'), {key}];
		for (const [i, value] of values.entries()) await done((await all()).put(value, i));
		log('stored');
	}
	async function show() {
		const [zero, empty, none, nan, map, file] = await done((await all()).getAll());
		log(JSON.stringify([document.cookie, localStorage.packed, zero, empty, none, Object.is(nan, NaN), [...map.get(1)], file.name, await file.text()]));
	}</script><button onclick="store()">Store</button><button onclick="show()">Show</button>`)
	// The browser goes to no port 1.
	file := stateFile(t, fmt.Sprintf(`{"newer": "top", "cookies": [{"name": "by", "value": "url", "url": %q}],
		"origins": [{"origin": %[1]q, "newer": "origin"}, {"origin": "http://localhost:1", "localStorage": [{"name": "n", "value": "unreached"}]}]}`, site.URL))
	d := driveSite(t, sessiontest.Launch(t, session.Options{State: file}), site)
	d.must(d.click("Store"))
	d.Expect(t, "stored")
	err := d.s.SaveState(d.ctx, file)
	if omission, ok := errors.AsType[*session.OmissionError](err); !ok || len(omission.Omitted) != 1 || !strings.Contains(err.Error(), `CryptoKey in the IndexedDB database "db"`) {
		t.Fatalf("saving gives %v", err)
	}
	saved, _ := os.ReadFile(file)
	for _, kept := range []string{`"newer": "top"`, `"newer": "origin"`, `"unreached"`} {
		if !strings.Contains(string(saved), kept) {
			t.Errorf("%s is not in %s", kept, saved)
		}
	}
	d = driveSite(t, sessiontest.Launch(t, session.Options{State: file}), site)
	d.must(d.click("Show"))
	d.Expect(t, `["by=url","\ud800",0,"",null,true,["a"],"a.txt","hi"]`)
}

func TestAStateThatTheBrowserRefusesSaysWhichPart(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"cookies": [{"name": "a;b", "value": "", "domain": "localhost"}]}`: `cookie 1 ("a;b")`,
		`{"origins": [{"origin": "http://localhost:8080", "indexedDB": [{"name": "db", "version": 1,
			"stores": [{"name": "s", "indexes": [], "records": [{"value": "no key"}]}]}]}]}`: "http://localhost:8080: IndexedDB database 1: DataError",
	} {
		_, err := session.Start(t.Context(), session.Options{Browser: sessiontest.Browser(t), State: stateFile(t, text)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
