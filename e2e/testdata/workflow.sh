#!/bin/sh
# Runs the sample workflow's steps, which are in steps/, on pull requests that it makes in the current folder.
set -eu
top=$PWD
export RUNNER_TEMP="$top/temp" GITHUB_STEP_SUMMARY="$top/summary" TRUST=false
mkdir temp
git config --global user.name a
git config --global user.email a@example.test
git config --global init.defaultBranch main

put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "$2" >"$1"; }
commit() { git init -q && git add -A && git commit -qm "$1" && git tag "$1"; }
fail() { cat "$top/log" && echo "FAILED: $1" && exit 1; }
shows() { for text; do grep -qF -- "$text" "$top/log" || fail "no $text"; done; }
role() { put "$1/tasks/main.yml" "[{command: echo $2}]" && put "$1/meta/main.yml" "dependencies: [${3-}]"; }
collection() {
	role "$1/roles/r" "$1-$2"
	put "$1/README.md" a
	put "$1/galaxy.yml" "{namespace: acme, name: $1, version: $2, readme: README.md, authors: [a]}"
}
# review runs the steps on the last commit.
review() {
	: >"$GITHUB_STEP_SUMMARY"
	bash -e "$top/steps/Install roles and collections" &&
		bash -e "$top/steps/Compare" && cat "$GITHUB_STEP_SUMMARY" && bash -e "$top/steps/Annotate"
} >"$top/log" 2>&1
propose() { sed -i "$1" requirements.yml && git add -A && git commit -qm change; }

for v in 1.0.0 2.0.0; do
	role dep "dep-$v" && (cd dep && commit $v)
	role web "web-$v" "{src: 'git+file://$top/dep', version: $v, name: dep}" && (cd web && commit $v)
	collection tools $v && (cd tools && commit $v)
done
role web web-3.0.0 "{src: 'git+file://$top/dep', name: ../../escaped}" && (cd web && commit 3.0.0)
role packed packed-1
collection more 1.0.0
ansible-galaxy collection build more >log 2>&1

put project/ansible.cfg "[defaults]
inventory = hosts
[galaxy]
server = file://$top/no-server"
cd project
put hosts node1
put .gitignore /roles
put site.yml '[{hosts: all, gather_facts: false, roles: [web, packed, acme.tools.r, acme.more.r]}]'
tar -czf packed.tar.gz -C .. packed
put requirements.yml "roles:
- {src: 'git+file://$top/web', name: web, version: 1.0.0}
- {src: packed.tar.gz, name: packed}
collections:
- {name: 'git+file://$top/tools', version: 1.0.0}
- $top/acme-more-1.0.0.tar.gz"
commit base

echo "A stranger moves to another release, and brings settings that would choose the folder for temporary files."
sed -i "1a local_tmp = $top/chosen" ansible.cfg
propose '/name: web/s/1.0.0/2.0.0/'
review || fail "the review"
shows 'The host changes' web-1.0.0 web-2.0.0 dep-1.0.0 dep-2.0.0
test ! -e "$top/chosen" || fail "the work tree's ansible.cfg was used"
test -z "$(git status --porcelain --ignored)" || fail "the checkout was written to"

echo "A release of a known role has a dependency whose name leads out."
git reset -q --hard base
propose '/name: web/s/1.0.0/3.0.0/'
! review || fail "it was accepted"
shows 'in the dependencies of web' 'outside the folder of roles'
test -z "$(find "$top" -name escaped)" || fail "it was installed"

echo "Another archive, and another release of a collection from git, need trust."
git reset -q --hard base
role ../packed packed-2
tar -czf packed.tar.gz -C .. packed
propose '/tools/s/1.0.0/2.0.0/'
! review || fail "it was accepted"
shows 'the base installs nothing from its source' "git repository's links"
TRUST=true
review || fail "the review"
shows packed-1 packed-2 tools-1.0.0 tools-2.0.0

echo "A user's own copies serve both sides."
git reset -q --hard base
rm -r "$top/.cache/rolec"
ansible-galaxy install -r requirements.yml >"$top/log" 2>&1 || fail "installing"
rolec diff --base HEAD --exit-code >"$top/log" 2>&1 || fail "the diff"
shows 'No host changes'
