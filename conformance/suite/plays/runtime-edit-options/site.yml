- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - name: Lay out what the tasks meet
      shell: |
        mkdir folder
        printf '#Port 22\nPermitRootLogin yes\n#PasswordAuthentication yes\nMatch User git\n\tX11Forwarding no' >sshd_config
        printf 'GRUB_CMDLINE_LINUX="quiet"\nGRUB_TIMEOUT=5\n' >grub
        printf '/dev/sda1 / ext4 defaults 0 1\n/swap.img none swap sw 0 0\nUUID=1\tnone\tswap\tsw 0 0\n' >fstab
        printf '127.0.0.1 localhost\n127.0.1.1 old\n' >hosts
        printf '[PHP]\n;date.timezone =\nmemory_limit = 128M\n\n[Session]\nsession.name = x\n' >php.ini
        for name in target other third saved; do echo old >$name; done
        ln -s target line-link; ln -s other block-link; ln -s third replace-link; chmod 600 grub
      args: {chdir: "{{ root }}", creates: folder}
    - lineinfile:
        path: "{{ root }}/sshd_config"
        regexp: "^#?\\s*{{ item.key }}\\b"
        line: "{{ item.key }} {{ item.value }}"
        insertbefore: ^Match
        validate: grep -q Port %s
        mode: 0600
      with_dict: {Port: 2222, PermitRootLogin: "no", UseDNS: no}
    - lineinfile: dest={{ root }}/hosts regexp='^127\.0\.1\.1' line="127.0.1.1\t{{ inventory_hostname }}" state=present
    - lineinfile:
        path: "{{ root }}/grub"
        regexp: '^(GRUB_CMDLINE_LINUX=(?!.*cgroup_enable)"[^"]*)(".*)'
        line: '\1 cgroup_enable=memory\2'
        backrefs: true
    - replace: {path: "{{ root }}/fstab", regexp: '^([^#].*?\sswap\s+sw\s+.*)$', replace: '# \1'}
      register: swap
    - blockinfile:
        path: "{{ root }}/hosts"
        marker: "# {mark} {{ item.name }}"
        block: |
          {% for n in range(item.count) %}
          10.0.0.{{ n }} {{ item.name }}{{ n }}
          {% endfor %}
      loop: [{name: web, count: 2}, {name: db, count: 0}]
    - community.general.ini_file: {path: "{{ root }}/php.ini", section: "{{ item.0 }}", option: "{{ item.1 }}", value: "{{ item.2 }}"}
      loop: [[PHP, date.timezone, UTC], [PHP, memory_limit, 512], [Session, session.strict, true], [New, ratio, 1.5]]
    - ignore_errors: true
      block:
        - {lineinfile: {path: "{{ root }}/a/b/new", line: 42, create: true, mode: "0640"}, register: created}
        - {lineinfile: {path: "{{ root }}/absent", line: x}, register: missing}
        - {lineinfile: {path: "{{ root }}/absent", regexp: x, state: absent}, register: nothing_to_remove}
        - {lineinfile: {path: "{{ root }}/folder", line: x}, register: folder}
        - {lineinfile: {path: "{{ root }}/line-link", line: new}, register: line_link}
        - {lineinfile: {path: "{{ root }}/grub", line: GRUB_TIMEOUT=5, mode: g+r}, register: only_mode}
        - {lineinfile: {path: "{{ root }}/grub", line: bad, validate: "false %s"}, register: invalid}
        - {lineinfile: {path: "{{ root }}/hosts", regexp: ^127, state: absent}, check_mode: true, register: grep}
        - {lineinfile: {path: "{{ root }}/c/checked", line: x, create: true}, check_mode: true, register: checked}
        - {lineinfile: {path: "{{ root }}/saved", line: new, backup: true}, register: saved}
        - {command: "mv {{ saved.backup }} {{ root }}/saved.old", when: saved.backup | length > 0}
        - {blockinfile: {path: "{{ root }}/d/e/block", block: "a\n  b", create: true, mode: "0600"}, register: block_created}
        - {blockinfile: {path: "{{ root }}/absent", block: x}, register: block_missing}
        - {blockinfile: {path: "{{ root }}/block-link", block: x, insertbefore: BOF}, register: block_link}
        - {replace: {path: "{{ root }}/replace-link", regexp: old, replace: new}, register: replace_link}
        - {replace: {path: "{{ root }}/absent", regexp: x}, register: replace_missing}
        - {replace: {path: "{{ root }}/fstab", regexp: nothing, mode: "0640"}, register: replace_mode}
        - {ini_file: {path: "{{ root }}/f/new.ini", section: a, option: b, value: c, no_extra_spaces: true, mode: "0600"}, register: ini_created}
        - {ini_file: {path: "{{ root }}/php.ini", section: PHP, state: absent}, check_mode: true, register: ini_checked}
        - {ansible.posix.mount: {fstab: "{{ root }}/mounts", path: "{{ root }}/data", src: LABEL=data, fstype: xfs, passno: 2, state: present}, register: mount}
        - ansible.posix.sysctl: {sysctl_file: "{{ root }}/99-k8s.conf", name: "{{ item.0 }}", value: "{{ item.1 }}", reload: false}
          loop: [[net.ipv4.ip_forward, true], [vm.swappiness, 0], [net.ipv4.ip_local_port_range, 1024 65000]]
          register: sysctl
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for name in names.split() %}
          {% set result = lookup('vars', name) %}
          {{ name }} changed={{ result.changed }} {{ 'failed' if result is failed else result.msg | default('-') }}
          {% endfor %}
          {{ grep.found }} {{ missing.rc | default('-') }} {{ replace_missing.rc | default('-') }} {{ missing.msg }}
      vars:
        names: >-
          swap created missing nothing_to_remove folder line_link only_mode invalid grep checked saved block_created block_missing
          block_link replace_link replace_missing replace_mode ini_created ini_checked mount sysctl
