from ansible.module_utils.absent import name
