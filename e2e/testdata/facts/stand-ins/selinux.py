"""As much of libselinux as Ansible's selinux module calls, on the stand-in setenforce."""

import subprocess
from pathlib import Path


def running_mode() -> str:
    return Path("/run/enforce").read_text().strip()


def is_selinux_enabled() -> int:
    return int(running_mode() != "Disabled")


def security_getenforce() -> int:
    return int(running_mode() == "Enforcing")


def security_setenforce(on: int) -> None:
    subprocess.run(["setenforce", str(on)], check=True)


def selinux_getpolicytype() -> list[int | str]:
    return [0, Path("/etc/selinux/config").read_text().split("\nSELINUXTYPE=")[1].split()[0]]
