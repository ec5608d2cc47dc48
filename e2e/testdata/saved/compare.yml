# Ansible reads the saved facts with the rest of the folder, and compares them with those that it gathers.
- hosts: all
  vars:
    saved: "{{ rolec_facts.hosts[inventory_hostname] }}"
  tasks:
    - name: The file adds no host and no group
      assert:
        that:
          - "groups == {'all': ['a'], 'ungrouped': [], 'nodes': ['a']}"
          - inventory_file is search('/hosts$')
          - saved.facts.keys() is superset(['default_ipv4', 'default_ipv6', 'fqdn', 'eth0', 'br_ex', 'processor_vcpus'])

    - name: Each fact is Ansible's, of an interface only some fields
      assert:
        that: item.value == (gathered | dict2items | selectattr('key', 'in', item.value) | items2dict if is_interface else gathered)
        fail_msg: "Ansible has {{ gathered }}"
      vars:
        gathered: "{{ ansible_facts[item.key] }}"
        is_interface: "{{ item.value is mapping and 'device' in item.value }}"
      loop: "{{ saved.facts | dict2items }}"
