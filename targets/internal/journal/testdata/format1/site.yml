- hosts: all
  gather_facts: false
  tasks:
    - name: Make a token
      shell: echo token && touch made
      args: {creates: made}
      register: token
    - name: Write the settings
      copy: {dest: "{{ item }}", content: new}
      loop: [a, kept, b]
      register: settings
      notify: Reload
    - name: Restart
      shell: sh mark restart {{ token.stdout }} || systemctl restart app
      when: token is changed
  handlers:
    - name: Reload
      command: sh mark reload {{ item.item }} {{ token.stdout }}
      loop: "{{ settings.results }}"
      when: item is changed
