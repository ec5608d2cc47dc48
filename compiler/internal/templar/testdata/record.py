#!/usr/bin/env python3
"""Fill in the missing answers in cases.txt from the ansible-playbook on PATH.

A case is a line "KIND TEXT", where KIND is value, when or file, and ⏎ and ␍
stand for a newline and a carriage return. Its answer is the indented line
below it: JSON, or the word error. Cases see vars.yml and templates/.
"""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
KINDS = ("value ", "when ", "file ")


def task(case: str, folder: Path, number: int) -> dict[str, Any]:
    kind, text = case.replace("⏎", "\n").replace("␍", "\r").split(" ", 1)
    if kind == "value":
        return {"debug": {"msg": text}}
    if kind == "when":
        return {"debug": {"msg": True}, "when": text}
    (folder / f"{number}.j2").write_bytes(text.encode())
    return {"template": {"src": f"{number}.j2", "dest": f"{folder}/{number}.out"}}


def answer(result: dict[str, Any], written: Path) -> str:
    if result.get("failed"):
        return "error"
    value = written.read_bytes().decode() if written.exists() else result.get("msg", False)
    return json.dumps(value, ensure_ascii=False)


def record(cases: dict[int, str], folder: Path) -> dict[int, str]:
    shutil.copytree(HERE / "templates", folder, dirs_exist_ok=True)
    tasks = [task(case, folder, n) | {"ignore_errors": True, "register": f"result{n}"} for n, case in cases.items()]
    results = "{{ [%s] | to_json }}" % ", ".join(f"result{n}" for n in cases)
    tasks.append({"copy": {"content": results, "dest": f"{folder}/results.json"}})
    play = {"hosts": "localhost", "gather_facts": False, "vars_files": [str(HERE.resolve() / "vars.yml")], "tasks": tasks}
    (folder / "site.yml").write_text(json.dumps([play], ensure_ascii=False))
    subprocess.run(["ansible-playbook", "site.yml"], cwd=folder, check=True, capture_output=True,
                   stdin=subprocess.DEVNULL, env=os.environ | {"ANSIBLE_PIPELINING": "1"})
    recorded = json.loads((folder / "results.json").read_text())
    return {n: answer(result, folder / f"{n}.out") for n, result in zip(cases, recorded)}


def main() -> None:
    lines = (HERE / "cases.txt").read_text().split("\n")
    cases = {n: line for n, line in enumerate(lines) if line.startswith(KINDS) and not lines[n + 1].startswith("  ")}
    with tempfile.TemporaryDirectory() as folder:
        for n, text in record(cases, Path(folder)).items():
            lines[n] += "\n  " + text
    (HERE / "cases.txt").write_text("\n".join(lines))


if __name__ == "__main__":
    main()
