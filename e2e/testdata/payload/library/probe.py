"""Does what a test asks, and reports what it sees."""

import getpass
import os
import sys

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.respawn import has_respawned, respawn_module

module = AnsibleModule({"action": {}, "note": {}})
action = module.params["action"]
if action == "respawn" and not has_respawned():
    respawn_module(os.path.realpath(sys.executable))
if action == "crash":
    raise ValueError("it broke")
if action == "import":
    import no_such_library
with open(os.path.join(module.tmpdir, "scratch"), "w") as scratch:
    scratch.write("writable")
module.warn("the probe was here")
module.exit_json(seen=[getpass.getuser(), os.environ.get("FLAVOUR"), has_respawned(), module.params["note"]])
