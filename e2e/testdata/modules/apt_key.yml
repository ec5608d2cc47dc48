- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Ask for an ID, uri: {url: "{{ repo }}/spare.id", return_content: true}, register: spare}
    - {name: Another key than was meant, apt_key: {url: "{{ repo }}/spare.asc", id: "0x0123456789ABCDEF"}}
    - {name: A key that is there, apt_key: {url: "{{ repo }}/nowhere", id: "{{ spare.content }}"}}
    - {name: Its removal, apt_key: {id: "{{ spare.content[-8:] }}", state: absent}}
    - {name: Its removal again, apt_key: {url: "{{ repo }}/spare.gpg", state: absent}}
    - {name: No key, apt_key: {data: nothing}}
    - {name: A key, apt_key: {url: "{{ repo }}/lab.asc", keyring: /etc/apt/trusted.gpg.d/lab.gpg}}
    - {name: The key again, apt_key: {url: "{{ repo }}/lab.gpg"}}
    - {name: A source that it signs, apt_repository: {repo: "deb {{ repo }} base main", filename: lab}}
    - {name: A package from there, apt: {name: lab-app}}
