- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - shell: |
        printf '; opcache\nzend_extension = opcache.so\n' >on; printf ';zend_extension=opcache.so' >off
        printf 'zend_extension=opcache.so\r\n' >crlf; touch empty; mkdir folder
      args: {chdir: "{{ root }}", creates: folder}
    - find:
        paths: "{{ root }}"
        excludes: outcomes
        contains: "{{ item.0 }}"
        read_whole_file: "{{ item.1 }}"
        file_type: "{{ item.2 }}"
      loop:
        - ['zend_extension(\s+)?=(\s+)?opcache\.so$', false, file]
        - ['(?i)OPCACHE\nzend', true, file]
        - ['extension=', true, file]
        - ['.*', false, file]
        - [nothing, false, any]
      register: searches
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for search in searches.results %}
          {% set found = search.files | map(attribute='path') | map('basename') | list %}
          {% for name in 'on off crlf empty folder'.split() %}{{ name ~ ' ' if name in found else '' }}{% endfor %}.
          {% endfor %}
