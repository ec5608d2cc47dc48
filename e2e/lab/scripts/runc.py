#!/usr/bin/python3 -IS
"""Runs the runc that a role installed, with the container fitted to a lab host.

The host has no cgroup controllers and lacks some capabilities. And a privileged
container must not reach the settings of the machine's kernel.
"""
import json
import os
import sys


def fit_process(process):
    # The only capability that containers get by default and hosts lack.
    for names in process.get("capabilities", {}).values():
        names[:] = [name for name in names if name != "CAP_MKNOD"]


def fit_container(spec):
    fit_process(spec["process"])
    linux = spec["linux"]
    linux["resources"] = {"devices": linux.get("resources", {}).get("devices", [])}
    linux["readonlyPaths"] = (
        (linux.get("readonlyPaths") or [])
        + ["/proc/sys/" + name for name in os.listdir("/proc/sys") if name != "net"]
        + ["/proc/sysrq-trigger", "/proc/irq", "/proc/bus", "/proc/fs", "/proc/acpi"]
    )
    for mount in spec["mounts"]:
        if mount.get("type") == "sysfs":
            mount["options"] = ["nosuid", "noexec", "nodev", "ro"]


def rewrite(path, fit):
    with open(path) as file:
        document = json.load(file)
    fit(document)
    with open(path, "w") as file:
        json.dump(document, file)


for flag, value in zip(sys.argv, sys.argv[1:]):
    if flag == "--bundle":
        rewrite(value + "/config.json", fit_container)
    elif flag == "--process":
        rewrite(value, fit_process)
os.execvp("runc", ["runc"] + sys.argv[1:])
