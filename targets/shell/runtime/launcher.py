"""Usage: launcher.py MODULE VARIANT, with the arguments on standard input.

Runs an Ansible module from the payload.zip beside this file. That is unpacked
once, so that Python can keep its bytecode for the run's later modules.
"""

import gc
import json
import os
import runpy
import sys

VARIANT = "variant-"


def unpack(payload: str, variant: str, tree: str) -> None:
    """Make a tree of the shared files and those of one variant."""
    import zipfile

    staged = f"{tree}.new"
    with zipfile.ZipFile(payload) as archive:
        for member in archive.namelist():
            folder, _, rest = member.partition("/")
            if folder == VARIANT + variant:
                path = os.path.join(staged, rest)
            elif folder.startswith(VARIANT):
                continue
            else:
                path = os.path.join(staged, member)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(archive.read(member))
    if sys.dont_write_bytecode:  # That setting is meant for folders that last.
        import compileall

        compileall.compile_dir(staged, quiet=2)
    os.rename(staged, tree)


def hand_over_arguments(tree: str) -> None:
    """Read them now, for a module that restarts under another Python before it does."""
    if os.path.isfile(os.path.join(tree, "ansible/module_utils/basic.py")):
        basic = __import__("ansible.module_utils.basic", fromlist=["basic"])
        if hasattr(basic, "_ANSIBLE_ARGS"):
            arguments = sys.stdin.buffer.read()
            vars(basic).update(_ANSIBLE_ARGS=arguments, _ANSIBLE_PROFILE="legacy")


def main() -> None:
    module, variant = sys.argv[1:]
    del sys.argv[1:]
    here = os.path.dirname(os.path.realpath(__file__))
    tree = os.path.join(here, variant)
    try:
        if not os.path.isdir(tree):
            unpack(os.path.join(here, "payload.zip"), variant, tree)
        sys.path[:] = [tree] + [folder for folder in sys.path if folder != here]
        # The imports make little garbage, and to look for it takes a fifth of a run.
        gc.disable()
        hand_over_arguments(tree)
        if sys.version_info >= (3, 7):
            gc.freeze()
        gc.enable()
        # A module that restarts finds itself by these two.
        known = {"_module_fqn": module, "_modlib_path": tree}
        runpy.run_module(module, known, "__main__", alter_sys=True)
    except Exception as error:
        import traceback

        traceback.print_exc(limit=-2, chain=False)
        reason = f"Task failed: Module failed: {error}"
        print("\n" + json.dumps({"failed": True, "msg": reason}))
        sys.exit(1)


main()
