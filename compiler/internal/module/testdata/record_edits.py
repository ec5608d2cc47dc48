#!/usr/bin/env python3
"""Record what Ansible's modules do to files: record_edits.py [SEED [COUNT]] > edits.jsonl

It needs a Python that can import ansible, community.general and ansible.posix.
The modules run on scratch files, with stand-ins for sysctl and crontab.
"""

import getpass
import json
import os
import random
import runpy
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import ansible.module_utils.basic  # noqa: F401 (imported once, before the forks)

Args = dict[str, str | bool | list[str]]
Case = tuple[str | None, Args]

rng = random.Random()


def one(*choices: object) -> object:
    return rng.choice(choices)


def text(*lines: str) -> str | None:
    """Return a file made of some of the lines, or None for no file."""
    if rng.random() < 0.05:
        return None
    end = rng.choice(["\n"] * 9 + ["\r\n"])
    whole = "".join(line + end for line in rng.choices(lines, k=rng.randint(0, 7)))
    return whole.removesuffix(end) if rng.random() < 0.2 else whole


def maybe(chance: float, **options: object) -> Args:
    """Return each option with that chance."""
    return {name: value for name, value in options.items() if rng.random() < chance}


def place(*patterns: str) -> Args:
    return maybe(0.7, **{one("insertafter", "insertbefore"): one("BOF", "EOF", "", *patterns, *patterns)})


def lineinfile() -> Case:
    args = {"line": one("x", "x", "x", "a=1", "", "x\n", r"&\1", "1")} | place("a", "^b$", r"\d", "z", "[ax]")
    args |= maybe(0.3, firstmatch=True, create=True) | maybe(0.15, state="absent")
    pattern = one(r"^(a)\s*=", "^(x)$", r"(\w)$", "(z)", "(a|b)\n", "^(.)$", r"^#?\s*(a)")
    args |= one({}, {}, {"regexp": pattern}, {"regexp": pattern, "backrefs": True}, {"search_string": one("a", "=1", "z")})
    return text("a", "a", "b", "x", "x", "a=1", "# a = 2", "", "\u00e9", "01", "a\rb"), args


def blockinfile() -> Case:
    args = {"block": one("x", "x", "x\ny\n", "", "x\n\n"), "marker": one("{mark}", "{mark}", "{mark}", "END", "# {mark}")}
    args |= place("a", "^b$", r"\w\w", "z", "(?m)a\nb", "(?m)^b", "(?m)b\n")
    args |= maybe(0.3, append_newline=True, prepend_newline=True, create=True) | maybe(0.15, state="absent", marker_begin="a")
    before = text("a", "b", "x", "BEGIN", "END", "BEGIN\nx\nEND", "", "", "a\fb")
    # Ansible crashes on a multiline pattern for a missing file, which rolec creates.
    return (before or "" if "(?m)" in str(args) else before), args


def replace() -> Case:
    args = {"regexp": one("^(a)", r"(\w+)=\d$", "(b)\n", "(x*)", r"^(\s*)#", "(.)$"), "replace": one("", "y", r"\1", r"<\1>\n", "&")}
    return text("a", "b", "a=1", " # c", "\u00e9", "", "ab"), args | maybe(0.3, after=one("b", "(?m)^a$", "a.", ""), before=one("b", "#|=", "$"))


def ini_file() -> Case:
    args = maybe(0.8, section=one("s", "s", "s", "t", "")) | maybe(0.9, option="k")
    args |= one({"value": one("v", "v", "1", "")}, {"value": "v"}, {"values": rng.choices(["v", "w", "1", ""], k=rng.randint(0, 3))}, {})
    args |= maybe(0.25, exclusive=False, allow_no_value=True, ignore_spaces=True, modify_inactive_option=False)
    args |= maybe(0.1, no_extra_spaces=True, create=False)
    args |= maybe(0.25, state="absent")
    # With neither, Ansible fails or does nothing, and rolec refuses the task.
    if not args.get("section"):
        args["option"] = "k"
    lines = ["[s]", "[s]", "[ s ]", "[t]", "k=v", "k = v", "k = 1", " k\t= w ", "k", "k ", "k =", "#k=v", "; k = 1", "#k", "kk=1", "k v=1", "", " ", "# c"]
    return text(*lines), args


def sysctl() -> Case:
    args = {"name": "x.y", "value": one("1", "2", "1 2", " 1  2", "yes", "Off")}
    args |= maybe(0.35, reload=False, sysctl_set=True, ignoreerrors=True) | maybe(0.2, state="absent")
    return text("x.y=1", "x.y = 2", "x.y=1\t2", " a = b ", "a=c", "#x.y=1", " ; c", "", "junk", "x.y="), args


def cron() -> Case:
    args = {"name": "n", "job": one("j", "j", "k\n"), "user": "u"} | maybe(0.3, state="absent")
    args |= maybe(0.15, disabled=True, minute="*/5", special_time="daily")
    if rng.random() < 0.35:
        args |= {"env": True} | maybe(0.4, **{one("insertafter", "insertbefore"): "A"})
    lines = ["#Ansible: n", "#Ansible: m", "#Ansible: n\n* * * * * u j", "* * * * * u j", "old", "", " ", "A=1", "n=2", 'n="j"']
    return text(*lines), args


def mount() -> Case:
    args = {"path": one("/m", "/m", "/a b", "none"), "src": "s", "fstype": one("t", "swap"), "state": one("present", "present", "absent_from_fstab")}
    args |= maybe(0.2, opts=one("o", "a,noauto"), boot=False, passno="2")
    lines = ["s /m t defaults 0 0", " s\t/m  t defaults 0 0 # c", "x /m t o", "x /m t", r"s /a\040b t defaults 0 0", "#s /m t o 0 0", ""]
    return text(*lines, "s none swap defaults 0 0", "x none swap sw 0 0", "x none t o 0 0", "x / t o 0 1") or "", args


def authorized_key() -> Case:
    keys = ["ssh-rsa A c", "ssh-rsa  A d  e", "ssh-ed25519 B", "ssh-rsa 1", "ssh-rsa 01", 'b,a="1, 2" ssh-rsa A c', "x=1,b,x=2 ssh-rsa C c", "# c", ""]
    args = {"user": getpass.getuser(), "manage_dir": False, "key": "\n".join(rng.choices(keys, k=rng.randint(1, 3)))}
    args |= maybe(0.2, state="absent", exclusive=True, comment=one("c", ""), key_options=one('a="1, 2",b', "x=2,x=1,b", "b,x=1,x=2", "a,,b", ""))
    return text(*keys, "junk", " #ssh-rsa A c", "ssh-dss D #h"), args


POSIX = "ansible_collections.ansible.posix.plugins.modules."
# For each module: its package, the option that names the file, and its share of the cases.
MODULES: list[tuple[Callable[[], Case], str, str, int]] = [
    (lineinfile, "ansible.modules.", "path", 4),
    (blockinfile, "ansible.modules.", "path", 3),
    (replace, "ansible.modules.", "path", 2),
    (ini_file, "ansible_collections.community.general.plugins.modules.", "path", 4),
    (sysctl, POSIX, "sysctl_file", 1),
    (cron, "ansible.modules.", "cron_file", 2),
    (mount, POSIX, "fstab", 1),
    (authorized_key, POSIX, "path", 2),
]
STAND_IN = '#!/bin/sh\ncase " $* " in *" -n "*) echo 1 ;; *) echo "$*" >>"${0%/*}/log" ;; esac\n'


def run(folder: Path, module: str, args: Args) -> dict[str, object]:
    (folder / "args").write_text(json.dumps({"ANSIBLE_MODULE_ARGS": args}))
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        sys.argv, sys.stdout = ["module", str(folder / "args")], (folder / "result").open("w")
        try:
            runpy.run_module(module, run_name="__main__")
        except Exception:
            print(json.dumps({"failed": True}))
        finally:
            sys.stdout.flush()
            os._exit(0)
    os.waitpid(child, 0)
    return json.loads((folder / "result").read_text())


def record(folder: Path, make: Callable[[], Case], package: str, option: str) -> None:
    before, args = make()
    file, log = folder / "file", folder / "log"
    file.unlink(missing_ok=True)
    log.write_text("")
    if before is not None:
        file.write_bytes(before.encode())
    result = run(folder, package + make.__name__, args | {option: str(file)})
    case = {"module": make.__name__, "args": args | {option: "FILE"}, "before": before}
    case |= {"after": file.read_bytes().decode() if file.exists() else None, "ran": log.read_text().replace(str(file), "FILE")}
    case |= {"failed": True} if result.get("failed") else {name: result.get(name) for name in ("changed", "msg")}
    if "user" in args and make is authorized_key:
        case["args"]["user"] = "USER"
    print(json.dumps({name: value for name, value in case.items() if value or name in ("before", "after")}, separators=(",", ":")))


def main(seed: int = 1, count: int = 25) -> None:
    rng.seed(seed)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for program in "sysctl", "crontab":
            (folder / program).write_text(STAND_IN)
            (folder / program).chmod(0o755)
        os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"
        for make, package, option, share in MODULES:
            for _ in range(share * count):
                record(folder, make, package, option)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
