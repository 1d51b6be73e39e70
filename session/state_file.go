package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dowser/session/inpage"
)

const largestState = 256 << 20

// storageState is Playwright's storageState file.
type storageState struct {
	Cookies []cookie       `json:"cookies"`
	Origins []storedOrigin `json:"origins"`
	// Other has the fields that dowser does not know, here and in an origin. They are written back as they were.
	Other map[string]json.RawMessage `json:",embed"`
}

type storedOrigin struct {
	Origin       string        `json:"origin"`
	LocalStorage []inpage.Item `json:"localStorage"`
	// IndexedDB has the databases, which only inpage/src/storage looks into.
	IndexedDB []json.RawMessage          `json:"indexedDB,omitempty"`
	Other     map[string]json.RawMessage `json:",embed"`
}

func (o storedOrigin) isEmpty() bool { return len(o.LocalStorage)+len(o.IndexedDB)+len(o.Other) == 0 }

type cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// URL may stand for the domain and the path, in a file that was written by hand.
	URL string `json:"url,omitempty"`
	// Expires is in Unix seconds, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// Partition is the top-level site under which a partitioned cookie is sent, and
	// CrossSite whether that is in a frame of, or within, another site.
	Partition string `json:"partitionKey,omitempty"`
	CrossSite *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// partitionKey is CDP's.
type partitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

// UnmarshalJSON takes the partition as Playwright writes it, or as CDP does.
func (c *cookie) UnmarshalJSON(data []byte) error {
	type cookieFields cookie
	read := struct {
		*cookieFields
		Partition json.RawMessage `json:"partitionKey"`
	}{cookieFields: (*cookieFields)(c)}
	if err := json.Unmarshal(data, &read); err != nil || read.Partition == nil || json.Unmarshal(read.Partition, &c.Partition) == nil {
		return err
	}
	var key partitionKey
	err := json.Unmarshal(read.Partition, &key)
	c.Partition, c.CrossSite = key.TopLevelSite, &key.HasCrossSiteAncestor
	return err
}

// param is the cookie as CDP takes it.
func (c cookie) param() map[string]any {
	if at, err := url.Parse(c.URL); err == nil && c.Domain == "" {
		c.Domain, c.Path, c.Secure = at.Hostname(), at.Path[:strings.LastIndexByte(at.Path, '/')+1], at.Scheme == "https"
	}
	param := map[string]any{"name": c.Name, "value": c.Value, "domain": c.Domain, "path": cmp.Or(c.Path, "/"), "httpOnly": c.HTTPOnly, "secure": c.Secure}
	if c.Expires > 0 {
		param["expires"] = c.Expires
	}
	// Chromium drops SameSite=None on a cookie that is not secure, and other browsers save it so.
	if c.SameSite != "" && (c.SameSite != "None" || c.Secure) {
		param["sameSite"] = c.SameSite
	}
	if c.Partition != "" {
		param["partitionKey"] = partitionKey{TopLevelSite: c.Partition, HasCrossSiteAncestor: c.CrossSite == nil || *c.CrossSite}
	}
	return param
}

func readState(path string) (*storageState, error) {
	state := &storageState{}
	if path == "" {
		return state, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read --state: %w; `save-state FILE` writes one", err)
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, largestState+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("cannot read --state %s: %w", path, err)
	}
	if len(data) > largestState {
		return nil, fmt.Errorf("--state %s is over the limit of 256 MB", path)
	}
	err = json.Unmarshal(data, state)
	// A syntax error's own text quotes the file, which holds secrets.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("it is not valid JSON at line %d", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	} else if err == nil && state.Cookies == nil && state.Origins == nil {
		err = errors.New(`it has neither "cookies" nor "origins"`)
	}
	if err != nil {
		return nil, fmt.Errorf("--state %s is not a storage state in Playwright's format: %w", path, err)
	}
	return state, nil
}

// writePrivately replaces a file at once, so that a failure leaves the old login whole.
func writePrivately(path string, state storageState) error {
	data, err := jsonv2.Marshal(state, json.DefaultOptionsV1(), jsonv2.FormatNilSliceAsNull(false), jsontext.WithIndent("  ")) // Playwright takes no null
	if err != nil {
		return err
	}
	if len(data) >= largestState {
		return errors.New("the state is over the limit of 256 MB")
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := readState(path); err != nil {
			return errors.New("it exists and is not a saved state; choose another name")
		}
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".dowser-state-")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(append(data, '\n'))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
