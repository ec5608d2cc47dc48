"""Has Ansible read one source of an inventory, and returns what that adds to those before it.

The result is a listing, as the Go package of that name describes it.
"""

import datetime
import importlib
import json
import os
from collections.abc import Mapping, Sequence, Set
from types import ModuleType
from typing import Any

UNSAFE, VAULT, SECRET, KEY = (
    "__ansible_unsafe",
    "__ansible_vault",
    "__rolec_secret",
    "__rolec_key ",
)

# rolec sets these itself, as they differ among machines.
ORIGIN = "inventory_file", "inventory_dir"
STATIC = "yaml", "ini"
PRIORITY = "ansible_group_priority"

Json = Any
# Ansible's classes, which are not there to check against.
Inventory = Any
HostOrGroup = Any
Listing = dict[str, list[dict[str, Json]]]


def ansible(module: str) -> ModuleType:
    return importlib.import_module("ansible." + module)


template, vault = ansible("template"), ansible("parsing.vault")
# Since 2.19, a text is a template only if it is trusted. Before that, it was one unless it was unsafe.
TRUSTS = hasattr(template, "trust_as_template")
Encrypted = (
    vault.EncryptedString
    if TRUSTS
    else ansible("parsing.yaml.objects").AnsibleVaultEncryptedUnicode
)


def is_unsafe(text: str) -> bool:
    return (
        not template.is_trusted_as_template(text)
        if TRUSTS
        else hasattr(text, "__UNSAFE__")
    )


def encoded(value: object, variable: str) -> Json:
    if isinstance(value, Encrypted):
        return {SECRET: variable, "value": {UNSAFE: str(value)}}
    if isinstance(value, str):
        has_markup = any(mark in value for mark in ("{{", "{%", "{#", "#jinja2:"))
        return {UNSAFE: value} if has_markup and is_unsafe(value) else value
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if isinstance(value, (datetime.date, datetime.time)):
        return str(value)
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, str) else KEY + json.dumps(key): encoded(
                item, variable
            )
            for key, item in value.items()
        }
    if isinstance(value, (Sequence, Set)) and not isinstance(value, (bytes, bytearray)):
        return [encoded(item, variable) for item in value]
    raise TypeError(
        f"the variable {variable} holds a {type(value).__name__}, which rolec has no type for"
    )


def without_marks(value: Json) -> Json:
    """Returns a listing's value with its secrets as any other part."""
    if isinstance(value, list):
        return [without_marks(item) for item in value]
    if not isinstance(value, dict):
        return value
    if SECRET in value:
        return without_marks(value.get("value"))
    return {key: without_marks(item) for key, item in value.items()}


def decoded(value: Json, secrets: list[tuple[str, object]]) -> object:
    if isinstance(value, str):
        return template.trust_as_template(value) if TRUSTS else value
    if isinstance(value, list):
        return [decoded(item, secrets) for item in value]
    if not isinstance(value, dict):
        return value
    if UNSAFE in value:
        return (
            value[UNSAFE]
            if TRUSTS
            else ansible("utils.unsafe_proxy").wrap_var(value[UNSAFE])
        )
    if VAULT in value and TRUSTS:
        return Encrypted(ciphertext=value[VAULT])
    if VAULT in value:
        sealed = Encrypted(value[VAULT])
        sealed.vault = vault.VaultLib(secrets)
        return sealed
    return {
        json.loads(key[len(KEY) :]) if key.startswith(KEY) else key: decoded(
            item, secrets
        )
        for key, item in value.items()
    }


def replay(data: Inventory, source: Json, secrets: list[tuple[str, object]]) -> None:
    """Adds what an earlier script or plugin has listed, so that it does not run again."""
    groups, hosts = (
        source["listing"].get("groups", []),
        source["listing"].get("hosts", []),
    )

    def set_variables(entity: HostOrGroup, listed: Json) -> None:
        for name, value in listed.get("vars", {}).items():
            entity.set_variable(name, decoded(without_marks(value), secrets))

    data.current_source = source["name"]
    for group in groups:
        data.add_group(group["name"])
    for host in hosts:
        data.add_host(host["name"])
    for group in groups:
        for child in group.get("children", []):
            data.add_child(group["name"], data.add_group(child))
        for name in group.get("hosts", []):
            data.add_host(name, group["name"])
        set_variables(data.groups[group["name"]], group)
    for host in hosts:
        namesake = data.groups.get(host["name"]) if source["is_script"] else None
        set_variables(namesake or data.hosts[host["name"]], host)
    data.current_source = None
    data.processed_sources.append(source["name"])


class Before:
    """An inventory as it was before a source was read."""

    def __init__(self, data: Inventory, merges: bool) -> None:
        self.merges = merges
        self.hosts = {name: dict(host.vars) for name, host in data.hosts.items()}
        self.groups = {name: variables_of(group) for name, group in data.groups.items()}
        self.members = {
            name: set(names(group.hosts)) for name, group in data.groups.items()
        }
        self.children = {
            name: set(names(group.child_groups)) for name, group in data.groups.items()
        }

    def news(
        self, old: Mapping[str, object], new: Mapping[str, object]
    ) -> dict[str, object]:
        """Tells by identity what was set, as comparing would decrypt."""
        found: dict[str, object] = {}
        for key, value in new.items():
            was = old.get(key)
            if key in old and value is was:
                continue
            if self.merges and isinstance(was, Mapping) and isinstance(value, Mapping):
                value = self.news(was, value)
            found[key] = value
        return found

    def variables(self, old: Mapping[str, object], new: Mapping[str, object]) -> Json:
        return {
            name: encoded(value, name)
            for name, value in self.news(old, new).items()
            if name not in ORIGIN
        }

    def added_in(self, data: Inventory) -> Listing:
        self.refuse_removals(data)
        listing: Listing = {"groups": [], "hosts": []}
        for name, group in data.groups.items():
            added = {
                "children": [
                    child
                    for child in names(group.child_groups)
                    if child not in self.children.get(name, ())
                ],
                "hosts": [
                    host
                    for host in names(group.hosts)
                    if host not in self.members.get(name, ())
                ],
                "vars": self.variables(
                    self.groups.get(name, {PRIORITY: 1}), variables_of(group)
                ),
            }
            if name not in self.groups or any(added.values()):
                listing["groups"].append({"name": name, **added})
        for name, host in data.hosts.items():
            variables = self.variables(self.hosts.get(name, {}), host.vars)
            if name not in self.hosts or variables:
                listing["hosts"].append({"name": name, "vars": variables})
        return listing

    def refuse_removals(self, data: Inventory) -> None:
        gone = [name for name in self.hosts if name not in data.hosts]
        gone += [name for name in self.groups if name not in data.groups]
        for name, group in data.groups.items():
            if name != "ungrouped":
                gone += sorted(self.members.get(name, set()) - set(names(group.hosts)))
        for name, host in data.hosts.items():
            gone += [
                variable
                for variable in self.hosts.get(name, ())
                if variable not in host.vars
            ]
        if gone:
            raise ValueError(
                f"the plugin removes {gone[0]}, which an earlier source has, and rolec only lets it add"
            )


def variables_of(group: HostOrGroup) -> dict[str, object]:
    return {**group.vars, PRIORITY: group.priority}


def names(entities: Sequence[HostOrGroup]) -> list[str]:
    return [entity.name for entity in entities]


def watch_vaults() -> list[str]:
    """Returns a list that gets the text of each vault as it is opened."""
    opened: list[str] = []
    decrypt = vault.VaultLib.decrypt_and_get_vault_id

    def watched(*arguments: object, **options: object) -> object:
        result = decrypt(*arguments, **options)
        opened.append(result[0].decode(errors="replace"))
        return result

    vault.VaultLib.decrypt_and_get_vault_id = watched
    return opened


def serve(arguments: Json) -> Json:
    constants = ansible("constants")
    ansible("plugins.loader").add_all_plugin_dirs(arguments["playbook_dir"])
    extra = without_marks(arguments["extra_vars"])
    flags = {"extra_vars": (json.dumps(extra),) if extra else ()}
    vars(ansible("context")).update(CLIARGS=flags)

    secrets = [
        (entry["id"], vault.VaultSecret(os.fsencode(entry["text"])))
        for entry in arguments["passwords"] or ()
    ]
    loader = ansible("parsing.dataloader").DataLoader()
    loader.set_basedir(arguments["playbook_dir"])
    loader.set_vault_secrets(secrets)
    if TRUSTS:
        vault.VaultSecretsContext.initialize(vault.VaultSecretsContext(secrets))
    opened = watch_vaults()

    manager = ansible("inventory.manager").InventoryManager(loader, parse=False)
    data = manager._inventory
    for source in arguments["before"] or ():
        if source["listing"] is not None:
            replay(data, source, secrets)
        else:
            manager.parse_source(source["name"])
    before = Before(data, constants.DEFAULT_HASH_BEHAVIOUR == "merge")
    # It is no static file, and their complaints would bury the reason for a failure.
    enabled = constants.INVENTORY_ENABLED
    enabled[:] = [name for name in enabled if name.split(".")[-1] not in STATIC]
    is_read = manager.parse_source(arguments["file"], cache=False)
    return {"listing": before.added_in(data) if is_read else None, "decrypted": opened}
