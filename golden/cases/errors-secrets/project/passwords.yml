- hosts: all
  gather_facts: false
  tasks:
    - debug: {msg: "{{ lookup('password', '/dev/null length=8') }}"}
    - debug: {msg: "{{ lookup('password', '/dev/null seed=a encrypt=md5_crypt') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a lenght=8') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a length=8 stray') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a', length='many') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a', chars=[]) }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a', encrypt='sha512') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a', encrypt='bcrypt', ident='3') }}"}
    - debug: {msg: "{{ lookup('password', 'secrets/a length=8', encrypt='bcrypt') }}"}
