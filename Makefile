# "make build" and "make test" need only Go. docs/testing.md describes the rest.

GO ?= go

.PHONY: build test golden lint e2e e2e-full

build:
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/rolec ./cmd/rolec

test:
	$(GO) test ./...

golden:
	$(GO) test ./golden ./compiler -update

# A boot script, as in a golden _remote folder, has no comments, and so none of shellcheck's directives.
lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	$(GO) vet -tags e2e,full ./...
	$(GO) vet -tags e2e ./e2e/...
	golangci-lint run --allow-parallel-runners ./...
	git ls-files -z --cached --others --exclude-standard '*.sh' .ci/run ':!*/_remote/*' | xargs -0 shellcheck

# Hosts mostly wait for each other, so more tests than cores run at once.
E2E = $(GO) test -count=1 -parallel=4 -timeout=90m -v

e2e:
	sh e2e/install.sh
	$(E2E) -tags e2e ./e2e/...

e2e-full:
	sh e2e/install.sh
	$(E2E) -tags e2e,full ./e2e/...
	ROLEC_LAB_RELEASE=bookworm $(E2E) -tags e2e ./e2e/...
