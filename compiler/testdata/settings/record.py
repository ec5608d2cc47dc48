#!/usr/bin/env python3
"""Record what the ansible-playbook on PATH says in each run of the archives that are named.

An archive starts with its runs: "$ [NAME=VALUE]... ARGUMENTS", and below each the messages of its debug tasks, or "fails".
They run in the archive's folder project, with its folder home for HOME.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def run(line: str, top: Path) -> list[str]:
    words = line.split()[1:]
    env = {"PATH": os.environ["PATH"], "HOME": str(top / "home"), "LC_ALL": "C.UTF-8"}
    while "=" in words[0]:
        name, value = words.pop(0).split("=", 1)
        env[name] = value
    command = ["ansible-playbook", "-c", "local", "-e", "ansible_python_interpreter=" + sys.executable, *words]
    done = subprocess.run(command, cwd=top / "project", env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        print(line, *re.findall(r"\[ERROR\].*", done.stdout + done.stderr), sep="\n  ", file=sys.stderr)
        return ["fails"]
    return re.findall(r'(?m)^    "msg": "(.*)"$', done.stdout)


for archive in map(Path, sys.argv[1:]):
    head, *files = re.split(r"(?m)^-- (.+) --\n", whole := archive.read_text())
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(files[::2], files[1::2]):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        lines = []
        for line in head.splitlines():
            if line.startswith("$ "):
                lines += [line, *run(line, Path(folder))]
            elif line.startswith("#"):
                lines.append(line)
    archive.write_text("\n".join(lines) + "\n" + whole[len(head):])
