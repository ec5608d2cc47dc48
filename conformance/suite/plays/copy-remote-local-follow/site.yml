- hosts: all
  gather_facts: false
  tasks:
    - shell: |
        mkdir -p s/d other broken there && echo x > s/f && echo y > other/g && chmod 600 other/g
        ln -s f s/link && ln -s ../other s/folder && ln -s ../../other/g s/d/deep && ln -s nowhere broken/link
      args: {chdir: "{{ root }}", creates: s}
    - copy: {src: "{{ root }}/s/", dest: "{{ root }}/there", remote_src: true, local_follow: true}
    - copy: {src: "{{ root }}/s", dest: "{{ root }}/whole", remote_src: true, local_follow: true}
    - copy: {src: "{{ root }}/s/", dest: "{{ root }}/links", remote_src: true, local_follow: false}
    - file: {path: "{{ root }}/never", state: absent}
    - copy: {src: "{{ root }}/broken/", dest: "{{ root }}/never", remote_src: true, local_follow: true}
