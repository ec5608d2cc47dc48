- hosts: all
  gather_facts: false
  tasks:
    - {command: cat /etc/version, register: version, tags: always}
    - name: Get the release
      get_url: {url: "https://files.test/{{ version.stdout }}", dest: /opt/release}
      when: version.stdout != ''
      tags: far
    - unarchive: {src: "http://depot.test/{{ version.stdout }}.tar", dest: /opt, remote_src: true}
      tags: far
    - get_url: {url: "https://me:password@files.test/tool?v=1&token=t&key=k", dest: /opt/tool}
    - package: {name: "app-{{ version.stdout }}"}
    - {package: {name: [jq, tree]}, tags: packages}
    - shell: curl -fsSL https://files.test/install.sh | sh
      tags: far
    - command: git -C /opt/app pull
    - command: /opt/venv/bin/pip3 install flask
    - shell: apt-get -y install jq
    - uri: {url: "https://api.test/register"}
    # None of these reaches out.
    - command: curl -fsS http://127.0.0.1:8080/health
    - command: git -C /opt/app rev-parse HEAD
    - uri: {url: "http://10.0.0.1/health"}
    - get_url: {url: "file:///etc/hostname", dest: /opt/name}
    - include_role: {name: app}
