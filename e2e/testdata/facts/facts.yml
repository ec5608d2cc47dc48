- hosts: all
  tasks:
    - service_facts:
    - package_facts:
    - name: Change a fact, which stays as it was gathered
      command: ip address add 10.77.0.1/24 dev spare
    - template: {src: facts.j2, dest: /run/facts}
    - command: ip address flush dev spare
