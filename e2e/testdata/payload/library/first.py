from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.side import SIDE

AnsibleModule({}).exit_json(found="the left module with the %s utils" % SIDE)
