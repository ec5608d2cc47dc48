"""Keeps the bytecode of what Python imports from a zip archive.

Ansible sends its library anew with every task, and an emulated processor would
spend most of the task on compiling it.
"""

import marshal
import os
import zipimport
import zlib
from types import CodeType

CACHE = "/run/bytecode"
compile_source = zipimport._compile_source


def compile_once(name: str, source: bytes) -> CodeType:
    path = f"{CACHE}/{zlib.crc32(source)}-{os.path.basename(name)}"
    if not os.path.exists(path):
        os.makedirs(CACHE, exist_ok=True)
        with open(f"{path}.{os.getpid()}", "wb") as file:
            marshal.dump(compile_source(name, source), file)
        os.rename(file.name, path)
    with open(path, "rb") as file:
        return marshal.loads(file.read())


zipimport._compile_source = compile_once
