- hosts: all
  gather_facts: false
  vars:
    n: colour
    keyed: {"{{ n }}": 1, "p{{ n }}": 2}
  tasks:
    - shell: echo "{{ item.key }}={{ item.value }}" >> {{ root }}/log
      with_dict: "{{ keyed }}"
    - shell: echo "{{ item }}" >> {{ root }}/log
      loop: "{{ keyed | list }}"
    - set_fact: {pairs: "{{ keyed | dict2items }}", first: "{{ keyed | first }}", same: "{{ keyed }}"}
    - copy:
        dest: "{{ root }}/report"
        content: "{{ pairs[1].key }} {{ first }} {{ same }} {% for key in keyed %}{{ key }} {% endfor %}\n"
