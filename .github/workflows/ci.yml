name: CI
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: make lint test e2e
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod, cache: false}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      # The lab needs root on Debian, a cgroup tree, and folders that are not on overlayfs.
      - name: Run .ci/run on Debian
        run: |
          mkdir "$RUNNER_TEMP/tmp" "$RUNNER_TEMP/cache"
          docker run --rm --init --privileged --cgroupns=host \
            --volume "$PWD:/checkout:ro" \
            --volume "$(go env GOROOT):/usr/local/go:ro" \
            --volume "$(command -v micromamba):/usr/local/bin/micromamba:ro" \
            --volume "$RUNNER_TEMP/tmp:/scratch" --env TMPDIR=/scratch \
            --volume "$RUNNER_TEMP/cache:/root/.cache" \
            buildpack-deps:bookworm \
            sh -ec 'cp -R /checkout /rolec; PATH=/usr/local/go/bin:$PATH bash /rolec/.ci/run'

  dist:
    name: make dist
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # Go takes the version from the tags.
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: make dist
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist/, if-no-files-found: error}

  macos:
    name: make install, on macOS
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: make install PREFIX="$RUNNER_TEMP/prefix"
      - name: Build every example
        run: PATH=$RUNNER_TEMP/prefix/bin:$PATH sh e2e/testdata/examples.sh
