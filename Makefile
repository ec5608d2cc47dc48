# build, install and test need only Go. docs/contributing/testing.md describes the rest.

GO ?= go
PREFIX ?= /usr/local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# Go stamps the tag or commit on the binary. Sources with no git history can set this instead.
VERSION =

.PHONY: build install uninstall dist test golden lint bench e2e e2e-full e2e-vm

# Tests and linters see the same code as a release. With cgo, the reader of RPMs would compile a C library.
export CGO_ENABLED = 0

BUILD = $(GO) build -trimpath -buildvcs=auto \
	-ldflags '-s -w -X github.com/rolec/rolec/internal/app/cli.release=$(VERSION)'

build:
	$(BUILD) -o bin/rolec ./cmd/rolec

# Not every shell expands the ~ in PREFIX=~/.local.
ROOT = $(DESTDIR)$(PREFIX:~/%=$(HOME)/%)

install: build
	sh packaging/install.sh bin/rolec "$(ROOT)"

uninstall:
	sh packaging/install.sh --remove "$(ROOT)"

dist: build
	GO="$(GO)" sh packaging/dist.sh "$(PLATFORMS)" $(BUILD)

# Tests compile in their own process, where the settings of whoever runs them would count.
unexport $(filter ANSIBLE_%,$(.VARIABLES))

# "make lint" runs all of go vet.
test:
	$(GO) test -vet=off ./...

golden:
	$(GO) test ./golden ./compiler ./roles -update

# The Python that scripts carry, and that "rolec prepare" runs.
PYTHON = targets/shell/runtime/launcher.py $(wildcard internal/app/*/*.py)

# A boot script, as in a golden _remote folder, has no comments, and so none of shellcheck's directives.
lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	$(GO) vet -tags e2e,full,vm ./...
	$(GO) vet -tags e2e ./e2e/...
	golangci-lint run --allow-parallel-runners ./...
	git ls-files -z --cached --others --exclude-standard '*.sh' .ci/run ':!*/_remote/*' | xargs -0 shellcheck
	ruff format --check --no-cache $(PYTHON)
	ruff check --no-cache --extend-select ANN,B,I $(PYTHON)
	mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir=/dev/null $(PYTHON)

bench:
	$(GO) run ./bench

# With the tag e2e, these packages run more cases, under more shells and awks.
THOROUGH = ./cmd/rolec ./compiler/internal/controller ./compiler/internal/filter ./compiler/internal/finder ./compiler/internal/module \
	./compiler/internal/templar ./conformance ./internal/app/ansible ./internal/app/cli ./internal/base/regex ./targets/internal/journal ./targets/shell

# Hosts mostly wait for each other, so more tests than cores run at once.
E2E = $(GO) test -count=1 -parallel=4 -timeout=240m -v

e2e:
	sh e2e/install.sh
	$(GO) test -count=1 -tags e2e $(THOROUGH)
	$(E2E) -tags e2e ./e2e/...

e2e-full:
	sh e2e/install.sh
	$(GO) test -count=1 -tags e2e $(THOROUGH)
	$(E2E) -tags e2e,full ./e2e/...
	ROLEC_LAB_RELEASE=bookworm $(E2E) -tags e2e ./e2e/...

# One machine at a time: an emulated one takes all the cores that it can get.
e2e-vm:
	sh e2e/install.sh vm
	$(GO) test -count=1 -timeout=180m -v -tags e2e,vm ./e2e/vm
