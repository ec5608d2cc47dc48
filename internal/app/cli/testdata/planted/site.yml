# Sends each kind of secret every way. The tasks write only below {{ root }}.
- name: "A play named {{ lookup('file', 'secrets/token') }}"
  hosts: all
  gather_facts: false
  handlers:
    - name: "Restart {{ word }}"
      listen: restart
      debug: {msg: "{{ inline }}"}
  tasks:
    - set_fact:
        fact: "{{ word | upper }}"
    - set_fact:
        spelt: "{{ spelt | default('') }}{{ item }}"
      loop: "{{ inline | list }}"
    - include_vars: later.yml
    - name: "A task named {{ inline }}"
      template: {src: app.conf.j2, dest: "{{ root }}/app.conf", mode: "0600"}
      notify: restart
    - template: {src: sealed.j2, dest: "{{ root }}/rendered"}
    - name: Copy files
      copy: {src: "{{ item }}", dest: "{{ root }}/{{ item | basename }}"}
      loop: [sealed.txt, secrets/token]
    - copy: {src: sealed.txt, dest: "{{ root }}/still-sealed", decrypt: false}
    - unarchive: {src: sealed.tar.gz, dest: "{{ root }}", extra_opts: [--no-same-owner]}
    - copy:
        content: "{{ hostvars.two.fact }} {{ hostvars.two.database.password }} {{ spelt }} {{ later }} {{ lookup('file', 'sealed.txt') }}\n"
        dest: "{{ root }}/carried"
    - copy:
        content: "{{ lookup('password', 'secrets/made') }}\n"
        dest: "{{ root }}/made"
    - name: Edit a file that holds a secret, with none
      lineinfile: {path: "{{ root }}/token", line: public}
    - lineinfile: {path: "{{ root }}/users", line: "{{ item.name }}", regexp: "^{{ item.name }}$", create: true}
      loop: "{{ vault_users }}"
    - debug: {msg: "{{ item.key }}"}
      with_dict: "{{ vault_table }}"
      loop_control: {label: "{{ item.value }}"}
    - debug: {var: database}
    - debug: {msg: "{{ lookup('vars', 'vault_' ~ 'word') }} {{ lookup('template', 'sealed.j2') }} {{ vars.inline }}"}
    - include_tasks: "tasks/{{ vault_tasks }}.yml"
      loop: ["{{ word }}"]
    - shell: printf %s "$TOKEN" >{{ root }}/environment
      environment: {TOKEN: "{{ inline }} * ; ="}
    - command: "echo {{ word }}"
      register: echoed
    - debug: {msg: "{{ echoed.stdout | lower }}"}
    - name: Public words
      debug: {msg: "{{ plain }} words"}
      when: word is defined or plain is defined

    - ignore_errors: true
      block:
        - shell: "echo {{ word }}; echo {{ inline | quote }} >&2; exit 7"
        - shell: echo "$TOKEN"; false
          environment: {TOKEN: "{{ from_file }}"}
        - script: sealed-script
        - command: "{{ word }}"
        - file: {path: "{{ root }}/{{ item.name }}", state: file}
          loop: "{{ vault_users }}"
        - copy: {content: "{{ word }}", dest: "{{ root }}/no/folder"}
        - copy: {content: "{{ word }}", dest: "{{ root }}/invalid", validate: "sh -c 'cat $0; false' %s"}
        - lineinfile: {path: "{{ root }}/absent", regexp: "{{ word }}", line: x}
        - assert: {that: echoed.stdout == '', fail_msg: "it is {{ word }}"}
        - debug: {msg: "{{ vault_table[word] }}"}
        - debug: {msg: "{{ vault_table[echoed.stdout] }}"}
    - block:
        - fail: {msg: "{{ inline }}"}
      rescue:
        - debug: {msg: "{{ ansible_failed_result.msg }}"}
