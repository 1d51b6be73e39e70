# Building needs only Go. Each other target installs what it lacks.

# Tools live outside the tree, where all clones share them.
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/dowser-dev
GOLANGCI_VERSION := v2.16.0
GOLANGCI := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
PEER_VERSIONS := agent-browser@0.45.0 @playwright/mcp@0.0.88
PEERS := $(CACHE)/peers-$(firstword $(shell echo $(PEER_VERSIONS) | cksum))/node_modules
NPM_PACKAGES := node_modules/.package-lock.json

.PHONY: build generate run test lint format bench soak drags fuzz

build:
	go build -o dowser .

# After a change to session/inpage/src. A test fails while the bundles are out of date.
generate:
	go generate ./...

run: build
	@.ci/need browser
	./dowser $(ARGS)

# One package at a time: its tests run in parallel, and their browsers keep every core busy.
# The race detector needs a C compiler, and would pause for a second at each exit.
test: $(NPM_PACKAGES)
	@.ci/need browser cc node python
	node --test 'session/inpage/test/*.test.js'
	GORACE=atexit_sleep_ms=0 go test -race -p 1 -timeout 30m $(ARGS) ./...

lint: $(NPM_PACKAGES) $(GOLANGCI)
	go vet ./...
	"$(GOLANGCI)" run
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc
	node_modules/.bin/tsc -p tsconfig.node.json

format: $(NPM_PACKAGES) $(GOLANGCI)
	"$(GOLANGCI)" fmt
	node_modules/.bin/biome format --write

# For a part of it: make bench ARGS="-pages 1,000 peers". ARGS=-h lists the parts and flags.
bench: build $(NPM_PACKAGES) $(PEERS)
	@.ci/need browser
	@go run ./ui/dev/bench -peers "$(PEERS)" $(ARGS)

# For another seed or length: make soak ARGS="-seed 7 -steps 500".
soak:
	@.ci/need browser
	go test -tags soak -run Soak -v -count 1 -timeout 1h ./session/playground $(ARGS)

# The whole matrix of drags, of which make test runs a sample. For other moves: make drags ARGS="-drags.seed 7".
drags: $(NPM_PACKAGES)
	@.ci/need browser node
	go test ./session -run DragMatrix -v -count 1 -timeout 1h -drags $(ARGS)

# Each fuzz test in turn. go test keeps a failing input in testdata/fuzz, where it is a test from then on.
FUZZTIME := 3m
fuzz:
	@git grep -E '^func Fuzz' | sed -E 's|^(.*)/[^/]*:func ([^(]*).*|\1 \2|' | while read -r folder name; do \
		go test "./$$folder" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
	done

$(PEERS):
	@.ci/need node
	npm install --ignore-scripts --prefix "$(@D)" $(PEER_VERSIONS)

$(NPM_PACKAGES): package-lock.json
	@.ci/need node
	npm ci

$(GOLANGCI):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
