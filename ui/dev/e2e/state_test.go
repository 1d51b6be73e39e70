package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dowser/session/sessiontest"
)

// playwright is a browser that Playwright drives, through testdata/contexts.mjs.
type playwright struct {
	*process
	address string
}

func startPlaywright(t *testing.T) playwright {
	t.Helper()
	port := freePort(t)
	p := start(t, "node", "testdata/contexts.mjs", sessiontest.Browser(t), port)
	t.Cleanup(func() { p.in.Close() })
	return playwright{p, "http://127.0.0.1:" + port}
}

func (p playwright) eval(format string, args ...any) string {
	p.t.Helper()
	fmt.Fprintf(p.in, format+"\n", args...)
	return p.line()
}

// does runs steps that must succeed.
func (p *process) does(steps ...string) {
	p.t.Helper()
	for _, step := range steps {
		if a := p.step(step); !a.OK {
			p.t.Fatalf("%s: %+v", step, a.Error)
		}
	}
}

// storingSite has a button that keeps a login in every place that a state holds, and one that logs what they have.
func storingSite(t *testing.T) (site *sessiontest.Site, url string) {
	t.Helper()
	site = sessiontest.Serve(t, "")
	frame := site.CrossPage(`<script>onmessage = ({data, source}) => {
		if (data) document.cookie = 'embed=1; Secure; SameSite=None; Path=/; Partitioned';
		source.postMessage(document.cookie, '*') }</script>`)
	return site, site.Page(`<button id="store">Store</button><button id="show">Show</button><iframe src="` + frame + `"></iframe><script>
	const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
	const ask = data => new Promise(resolve => { onmessage = e => resolve(e.data); frames[0].postMessage(data, '*') });
	store.onclick = async () => {
		document.cookie = 'user=ada; Path=/';
		localStorage.theme = 'dark';
		const opening = indexedDB.open('auth', 3);
		opening.onupgradeneeded = () => {
			opening.result.createObjectStore('users', {keyPath: ['org', 'id']}).createIndex('tags', 'tags', {multiEntry: true});
			opening.result.createObjectStore('misc', {autoIncrement: true});
		};
		const writing = (await done(opening)).transaction(['users', 'misc'], 'readwrite');
		writing.objectStore('users').put({org: 'a', id: 1, tags: ['x', 'y'], none: null});
		const odd = {when: new Date(5), bytes: new Uint16Array([1, 600]), raw: new Uint8Array([7]).buffer, big: 9n, pattern: /a/g, gap: undefined};
		odd.map = new Map([[1, new Set(['a'])]]);
		odd.self = [odd, -0, 1 / 0];
		await done(writing.objectStore('misc').put(odd, new Date(9)));
		await ask(true);
		log('stored');
	};
	show.onclick = async () => {
		const db = await done(indexedDB.open('auth')), store = name => db.transaction(name).objectStore(name);
		const user = await done(store('users').index('tags').get('y')), odd = await done(store('misc').get(new Date(9)));
		log([document.cookie, localStorage.theme, await ask(false), db.version, JSON.stringify(user), +odd.when, odd.bytes,
			odd.raw.byteLength, typeof odd.big, odd.pattern, 'gap' in odd, odd.self[0] === odd, 1 / odd.self[1], odd.self[2], ...odd.map.get(1)].join(' '));
	};</script>`)
}

const storedLogin = `user=ada dark embed=1 3 {"org":"a","id":1,"tags":["x","y"],"none":null} 5 1,600 1 bigint /a/g true true -Infinity Infinity a`

// sameState compares two files but for the order of their cookies.
func sameState(t *testing.T, got, want string) {
	t.Helper()
	var states [2]struct{ Cookies, Origins []any }
	for i, path := range []string{got, want} {
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &states[i]) != nil {
			t.Fatalf("%s: %v: %s", path, err, data)
		}
		slices.SortFunc(states[i].Cookies, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	if !reflect.DeepEqual(states[0], states[1]) || !strings.Contains(fmt.Sprint(states[0]), "partitionKey:http://127.0.0.1") {
		t.Errorf("got  %v\nwant %v", states[0], states[1])
	}
}

func TestAStateGoesFromPlaywrightToDowserAndBackWhole(t *testing.T) {
	t.Parallel()
	site, url := storingSite(t)
	theirs, ours := filepath.Join(t.TempDir(), "theirs.json"), filepath.Join(t.TempDir(), "ours.json")
	other := startPlaywright(t)
	other.eval(`open(%q).then(() => page.click('#store'))`, url)
	site.Expect(t, "stored")
	other.eval(`context.storageState({path: %q, indexedDB: true})`, theirs)

	p := start(t, "dowser", "run", "--json", "--state", theirs, "-")
	p.does("save-state "+ours, "visit "+url, "click #show")
	site.Expect(t, storedLogin)
	sameState(t, ours, theirs)

	other.eval(`open(%q, {storageState: %q}).then(() => page.click('#show'))`, url, ours)
	site.Expect(t, storedLogin)
}
