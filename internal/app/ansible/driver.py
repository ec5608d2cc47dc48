"""Loads Ansible, and serves rolec's calls: a line of JSON for each, and one in reply."""

# ruff: noqa: E402
import sys

# With -c, the working folder comes first, and a project's json.py would hide Python's.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib.util
import json
import os
import types

CALLS, REPLIES = 3, 4


def load_ansible(site: str, playbook_dir: str) -> None:
    """Imports the Ansible in site, and has it find collections as for a playbook."""
    found = importlib.util.find_spec("ansible")
    wanted = os.path.realpath(os.path.join(site, "ansible", "__init__.py"))
    if found is None or os.path.realpath(found.origin or "") != wanted:
        sys.path.insert(0, site)
    loader = importlib.import_module("ansible.plugins.loader")
    if hasattr(loader, "init_plugin_loader"):  # Before 2.15, the import did this.
        loader.init_plugin_loader()
    collections = importlib.import_module("ansible.utils.collection_loader")
    collections.AnsibleCollectionConfig.playbook_paths = [playbook_dir]
    sys.dont_write_bytecode = True  # The project is to stay as it is.


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def main() -> None:
    for descriptor in CALLS, REPLIES:
        os.set_inheritable(descriptor, False)
    broken = ""
    try:
        load_ansible(*sys.argv[1:])
    except (Exception, SystemExit) as error:
        broken = describe(error)
    operations: dict[str, types.ModuleType] = {}

    def answer(line: str) -> str:
        call = json.loads(line)
        name = "rolec_" + call["operation"]
        if "source" in call:
            try:
                operations[name] = sys.modules[name] = types.ModuleType(name)
                exec(compile(call["source"], name, "exec"), vars(operations[name]))
            except Exception as error:
                return json.dumps({"broken": describe(error)})
        try:
            result = operations[name].serve(call["arguments"])
            return json.dumps({"result": result}, allow_nan=False)
        except Exception as error:
            return json.dumps({"raised": describe(error)})

    with open(CALLS, encoding="utf-8") as calls, open(REPLIES, "w") as replies:
        for line in calls:
            reply = json.dumps({"broken": broken}) if broken else answer(line)
            print(reply, file=replies, flush=True)


main()
