#!/bin/sh
# Makes a git repository and a wheel in /srv/sources, alike on every host.
set -eu
mkdir -p /srv/sources
cd "$(mktemp -d)"

export GIT_AUTHOR_NAME=Lab GIT_AUTHOR_EMAIL=lab@lab.example GIT_AUTHOR_DATE=2020-01-01T00:00:00Z
export GIT_COMMITTER_NAME=Lab GIT_COMMITTER_EMAIL=lab@lab.example GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
git init -q -b main app
for version in 1 2; do
	echo "$version" >app/VERSION
	git -C app add VERSION
	git -C app commit -q -m "Release $version"
	git -C app tag "v$version"
done
git init -q --bare -b main /srv/sources/app.git
git -C app push -q --tags /srv/sources/app.git main
chown -R app: /srv/sources/app.git

info=greeter-1.0.dist-info
mkdir $info
echo 'def main(): print("hello from a wheel")' >greeter.py
printf 'Metadata-Version: 2.1\nName: greeter\nVersion: 1.0\n' >$info/METADATA
printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
printf '[console_scripts]\ngreet = greeter:main\n' >$info/entry_points.txt
printf '%s,,\n' greeter.py $info/* $info/RECORD >record
mv record $info/RECORD
touch -d 2020-01-01 greeter.py $info/* $info
python3 -m zipfile -c /srv/sources/greeter-1.0-py3-none-any.whl greeter.py $info
