"""Shows Ansible the stand-in modprobe's list in place of the kernel's."""

import builtins
from typing import IO, Any

real_open = builtins.open


def redirected_open(path: Any, *args: Any, **options: Any) -> IO[Any]:
    return real_open("/run/modules" if path == "/proc/modules" else path, *args, **options)


builtins.open = redirected_open
