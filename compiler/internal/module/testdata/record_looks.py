#!/usr/bin/env python3
"""Record what stat, find and slurp say of the controller's files: record_looks.py > looks.jsonl

It needs ansible-playbook on the PATH. The first line is the tree, and ROOT stands for where that lies.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

Args = dict[str, object]

# A text that starts with "->" is a link, and one with "#!" is executable. Each character is a byte.
TREE = {
    "f/a.conf": "port=1\nname=a\n", "f/b.conf": "# port=2\r\nname=b\r\n", "f/empty": "", "f/run.sh": "#!/bin/sh\n",
    "f/.hidden": "h", "f/.d/seen.conf": "s", "f/[x].txt": "x", "f/^-]\\": "y", "f/Big": "0" * 2000,
    "f/sub/c.conf": "c", "f/sub/deep/d.conf": "d", "f/sub/deep/er/e.conf": "e",
    "f/to-file": "->a.conf", "f/to-dir": "->../other/in", "f/broken": "->nowhere/x", "f/to-link": "->to-file",
    "other/in/o.conf": "o", "other/up": "u", "bin/blob": "\x00\xff\xfe\x80\n", "bin/loop": "->loop",
    "bin/vault": "$ANSIBLE_VAULT;1.1;AES256\n3030\n",
}  # fmt: skip

PATHS = """f/a.conf ROOT/f/empty f/run.sh f f/ f/. ./f//a.conf f/to-file f/to-link f/to-dir f/to-dir/ f/to-dir/o.conf f/broken
f/broken/ f/absent absent/x f/a.conf/ f/a.conf/x f/a.conf/x/y f/to-file/ f/to-dir/../up f/to-dir/../a.conf f/sub/../a.conf
absent/../f/a.conf f/a.conf/../a.conf f/sub/.. bin/blob bin/loop bin/loop/x bin/vault""".split() + [""]

FINDS: list[Args] = [
    {}, {"hidden": True}, {"recurse": True}, {"recurse": True, "follow": True}, {"depth": 3},
    *({"file_type": kind, **more} for kind in ("any", "directory", "link") for more in ({}, {"recurse": True, "follow": True}, {"size": "1k"})),
    *({"recurse": True, "depth": depth, "paths": paths} for depth in (0, 1, 2, 3, -1) for paths in ("f", "f/", "f//")),
    *({"patterns": patterns} for patterns in (
        "*.conf", "*.conf,*.sh", "*.conf, *.sh", "", [], [""], "?.conf", "[!a].conf", "[^a]*", "[a-b].*", "[b-a]*", "[!b-a]*", "[[]x]*", "[x].txt", "*[]]*",
        "*\\", "*[", "[", "[a-]*", "?[-]*", "big", ".*", "*[!]]", "**f", "sub/*",
    )),
    {"patterns": "*.conf", "excludes": "a*"}, {"excludes": ["*.conf", "sub"], "recurse": True}, {"excludes": ""},
    *({"use_regex": True, **more} for more in (
        {}, {"patterns": "a"}, {"patterns": "conf"}, {"patterns": ["(?i)big$", r".*\.sh"]}, {"excludes": "[ab]"}, {"patterns": ""}, {"excludes": ""},
    )),
    *({"size": size} for size in (1, "0", "-0", "-1", "1k", "-14", "2000b")),
    *({"contains": text, "read_whole_file": whole} for text in ("port", "name=b$", "1\nname", "^name", ".*", "b\n", "") for whole in (False, True)),
    {"contains": "port", "file_type": "any"},
    {"get_checksum": True, "file_type": "any"}, {"get_checksum": True, "checksum_algorithm": "md5", "patterns": "a*"},
    *({"paths": paths} for paths in ("absent", "f/a.conf", "f/to-dir", "f/to-dir/..", "other,f/sub", ["f/sub", "absent", "f/sub"], "ROOT/other/", ".", "./other", "", [])),
]  # fmt: skip

CASES: list[tuple[str, Args]] = [
    *(("stat", {"path": path, "follow": follow}) for path in PATHS for follow in (False, True)),
    *(("stat", {"path": "bin/blob", "checksum_algorithm": name}) for name in ("md5", "sha224", "sha256", "sha384", "sha512")),
    ("stat", {"path": "f/a.conf", "get_checksum": False, "get_mime": False, "get_attributes": False}),
    *(("slurp", {"src": path}) for path in PATHS),
    *(("find", {"paths": "f"} | args) for args in FINDS),
]

# These differ from one checkout to the next, so only their presence is kept.
VARYING = """atime mtime ctime inode dev nlink uid gid pw_name gr_name blocks block_size device_type mimetype charset version attributes
attr_flags mode wusr wgrp rgrp xgrp woth roth xoth isuid isgid writeable examined skipped_paths""".split()


def make_tree(root: Path) -> None:
    for name, text in TREE.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("->"):
            path.symlink_to(text[2:])
        else:
            path.write_bytes(text.encode("latin-1"))
            path.chmod(0o755 if text.startswith("#!") else 0o644)


def steady(fields: Args) -> Args:
    """Return the fields with the names of those that vary, on one line, in their place."""
    varying = [name for name in fields if name in VARYING or name == "size" and fields["isdir"] or name in ("rusr", "xusr") and fields["islnk"]]
    return {name: fields[name] for name in fields if name not in varying} | {"varying": " ".join(sorted(varying))}


def outcome(module: str, args: Args, result: dict) -> Args:
    if result["failed"]:
        return {"msg": result["msg"]}
    if module == "stat":
        return {"stat": steady(result["stat"])}
    if module == "slurp":
        return {name: result[name] for name in ("content", "source", "encoding")}
    files = sorted(result["files"], key=lambda file: file["path"])
    return {"matched": result["matched"], "files": [steady(file) if "get_checksum" in args else file["path"] for file in files]}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        make_tree(root)
        tasks: list[Args] = [
            {module: args, "delegate_to": "localhost", "register": f"r{i}", "ignore_errors": True} for i, (module, args) in enumerate(CASES)
        ]
        every = ", ".join(f"r{i}" for i in range(len(CASES)))
        tasks.append({"copy": {"content": f"{{{{ [{every}] | to_json }}}}", "dest": f"{scratch}/results"}})
        play = root / "site.yml"
        play.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]).replace("ROOT", str(root)))
        environment = os.environ | {"ANSIBLE_PIPELINING": "1"}
        subprocess.run(["ansible-playbook", play], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment)
        results = json.loads(Path(scratch, "results").read_text().replace(str(root), "ROOT"))
    print(json.dumps(TREE | {"site.yml": ""}))
    for (module, args), result in zip(CASES, results, strict=True):
        print(json.dumps({"module": module, "args": args, "result": outcome(module, args, result)}))


main()
