"""Prints what Ansible would send for each module that is named, as one line of JSON. No module is run.

Run it with the Python of an installation: packed.py ansible.builtin.git community.general.ufw
"""

import datetime
import functools
import hashlib
import io
import json
import sys
import zipfile

from ansible._internal._ansiballz._builder import ExtensionManager
from ansible.executor import module_common
from ansible.plugins import loader

# Most modules import the same files, which are then parsed once.
module_common._compile_module_ast = functools.cache(module_common._compile_module_ast)
scanned = {}


def scan_once(self, name, tree, *args, scan=module_common.ModuleDepFinder.__init__, **kwargs):
    if (name, tree) not in scanned:
        scan(self, name, tree, *args, **kwargs)
        scanned[name, tree] = vars(self)
    vars(self).update(scanned[name, tree])


module_common.ModuleDepFinder.__init__ = scan_once


def describe(name):
    if loader.action_loader.has_plugin(name):
        return {"Refusal": "action plugin"}
    found = loader.module_loader.find_plugin_with_context(name)
    with open(found.plugin_resolved_path, "rb") as file:
        source = file.read()
    dotted = module_common._get_ansible_module_fqn(found.plugin_resolved_path)
    when, extensions = datetime.datetime(2000, 1, 1), ExtensionManager()
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        module_common.recursive_finder(name, dotted, source, archive, when, extensions)
        module_common._add_module_to_zip(archive, when, dotted, source, found.plugin_resolved_path, extensions)
        return {"Files": {path: hashlib.sha256(archive.read(path)).hexdigest() for path in archive.namelist()}}


loader.init_plugin_loader()
print(json.dumps({name: describe(name) for name in sys.argv[1:]}))
