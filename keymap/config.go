package keymap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxConfig is far above the size of a file that rebinds every command.
const maxConfig = 1 << 20

// Load reads a config file and returns m's bindings with its overrides:
//
//	keys:
//	  hover: u
//	  click: [enter, c]
//	  quit: []
//
// The error holds every fault in the file, each as "path:line: message".
func (m *Map) Load(path string) (*Map, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxConfig+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxConfig {
		return nil, fmt.Errorf("%s: a config file may hold at most 1 MB", path)
	}
	return m.parse(path, data)
}

func (m *Map) parse(path string, data []byte) (*Map, error) {
	c := config{path: path, keys: &Map{slices.Clone(m.Bindings)}, set: map[Command]int{}}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s; it must be plain YAML, indented with spaces", path, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		c.eachPair(document.Content[0], `"keys:"`, c.readSetting)
	}
	// Clashes are judged last, so that two commands can swap their keys.
	c.checkClashes()
	if err := errors.Join(c.faults...); err != nil {
		return nil, err
	}
	return c.keys, nil
}

// config is a file being read.
type config struct {
	path   string
	keys   *Map
	set    map[Command]int // the line that rebinds each command
	bound  []override
	faults []error
}

type override struct {
	binding *Binding
	key     string
	line    int
}

func (c *config) fault(line int, format string, args ...any) {
	c.faults = append(c.faults, fmt.Errorf("%s:%d: %s", c.path, line, fmt.Sprintf(format, args...)))
}

func (c *config) eachPair(node *yaml.Node, expected string, read func(name, value *yaml.Node)) {
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			read(pair[0], pair[1])
		}
	case node.Tag != "!!null":
		c.fault(node.Line, "expected %s", expected)
	}
}

func (c *config) readSetting(name, value *yaml.Node) {
	if !strings.EqualFold(name.Value, "keys") {
		c.fault(name.Line, `unknown setting %q: bindings go under "keys:", indented`, name.Value)
		return
	}
	c.eachPair(value, `lines such as "hover: u" under "keys:"`, c.readBinding)
}

func (c *config) readBinding(name, value *yaml.Node) {
	command := Command(strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(name.Value)))
	binding := c.keys.binding(command)
	if binding == nil {
		c.fault(name.Line, "unknown command %q: the help (?) names each command beside its key", name.Value)
		return
	}
	if first, twice := c.set[command]; twice {
		c.fault(name.Line, "%s is already set on line %d", command, first)
		return
	}
	c.set[command], binding.Keys = name.Line, nil
	written := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		written = value.Content
	}
	for _, node := range written {
		if err := c.bind(binding, node); err != nil {
			c.fault(node.Line, "%v", err)
		}
	}
}

func (c *config) bind(binding *Binding, node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return fmt.Errorf(`%s needs a key or a list of keys: put punctuation in quotes, as in "#", or write [] for no key`, binding.Command)
	}
	key, err := normalize(node.Value)
	if err != nil {
		return err
	}
	if err := checkUsable(key, binding); err != nil {
		return err
	}
	if !slices.Contains(binding.Keys, key) {
		binding.Keys = append(binding.Keys, key)
		c.bound = append(c.bound, override{binding, key, node.Line})
	}
	return nil
}

func (c *config) checkClashes() {
	for _, o := range c.bound {
		command := o.binding.Command
		for _, other := range c.keys.holders(o.binding.Scope, o.key) {
			switch line, rebound := c.set[other]; {
			case other == command:
			case !rebound:
				c.fault(o.line, `%q for %s clashes with %s: give %[3]s another key, or none with "%[3]s: []"`, o.key, command, other)
			case line <= c.set[command]:
				c.fault(o.line, "%q for %s clashes with %s on line %d", o.key, command, other, line)
			}
		}
	}
}
