# The controller fills a folder with what only the nodes know. They then take it whole, and by patterns.
- hosts: all
  gather_facts: false
  tasks:
    - command: echo {{ inventory_hostname }}
      changed_when: false
      register: own

- hosts: localhost
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/made/{{ item }}", state: directory}
      loop: [pki/in/deep, pki/bare/inner, pki/one.d]
      changed_when: false
    - shell: |
        echo {{ hostvars[item].own.stdout }} >{{ root }}/made/pki/{{ item }}.pem
        cd {{ root }}/made/pki
        for name in {{ item }}-key.pem .{{ item }} 'in/deep/é {{ item }}'; do printf 'a\0\377' >"$name"; done
        chmod 600 {{ item }}-key.pem; : >empty; ln -sf empty link
      args: {creates: "{{ root }}/made/pki/{{ item }}.pem"}
      loop: "{{ groups.all }}"
    - copy: {src: "{{ root }}/made/pki/in/", dest: "{{ root }}/again"}

- hosts: all
  gather_facts: false
  vars:
    here: "{{ root }}/{{ inventory_hostname }}"
  tasks:
    - copy: {src: "{{ root }}/made/pki/", dest: "{{ here }}/whole"}
      notify: note
    - copy: {src: "{{ root }}/made/pki", dest: "{{ here }}/named", mode: preserve, directory_mode: "0750"}
    - copy: {src: "{{ item }}", dest: "{{ here }}/own/", mode: preserve}
      with_fileglob:
        - "{{ root }}/made/pki/{{ inventory_hostname }}*"
        - "{{ root }}/made/pki/*.none"
        - "{{ root }}/made/pki/l[!a]nk"
        - ./hosts.in?
    - copy: {src: "{{ root }}/made/pki/one-key.pem", dest: "{{ here }}/key", mode: preserve}
    - copy:
        content: "{{ query('fileglob', root ~ '/made/pki/*', root ~ '/made/pki/.*') | map('basename') | sort | join(' ') }}"
        dest: "{{ here }}/names"
  handlers:
    - name: note
      shell: echo copied >>{{ here }}/notes
