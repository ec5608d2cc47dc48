#!/usr/bin/env python3
"""Write settings.txt from the ansible-config on PATH: for each setting its name, then its keys and variables, weakest first."""

import json
import os
import subprocess
from pathlib import Path

# The plugins whose work rolec does, or could be taken to do.
PLUGINS = {"BECOME": ["sudo"], "CONNECTION": ["local", "ssh"], "SHELL": ["sh"], "INVENTORY": None, "LOOKUP": None, "VARS": None}

listing = subprocess.run(
    ["ansible-config", "list", "-t", "all", "--format", "json"],
    env=os.environ | {"ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false", "ANSIBLE_COLLECTIONS_PATH": os.devnull, "LC_ALL": "C.UTF-8"},
    stdin=subprocess.DEVNULL, capture_output=True, check=True,
)
settings = json.loads(listing.stdout)
settings.pop("GALAXY_SERVERS", None)
for kind, plugins in settings.pop("PLUGINS").items():
    for plugin, options in plugins.items():
        if kind in PLUGINS and plugin in (PLUGINS[kind] or plugins):
            settings |= {f"{kind.lower()}/{plugin}/{name}": option for name, option in options.items()}

with Path(__file__).with_name("settings.txt").open("w") as out:
    for name, setting in sorted(settings.items()):
        keys = [f"{entry['section']}.{entry['key']}" for entry in setting.get("ini") or []]
        variables = [entry["name"] for entry in setting.get("env") or []]
        if keys or variables:
            print(name + ":", *keys, *variables, file=out)
