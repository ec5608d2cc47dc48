- name: Add the user
  user: {name: exporter, system: true, home: /srv/exporter}

- name: Get the release
  delegate_to: localhost
  check_mode: false
  block:
    - name: Make a folder for it
      file: {path: "{{ exporter_folder }}", state: directory, mode: "0755"}

    - name: Download it
      uri:
        url: "{{ releases }}/{{ exporter_archive }}"
        dest: "{{ exporter_folder }}/{{ exporter_archive }}"
        headers: "{{ exporter_headers }}"
        status_code: [200, 304]
      register: exporter_download
      until: exporter_download is succeeded

    - name: Ask for its digest
      uri: {url: "{{ releases }}/{{ exporter_archive }}.sha256", headers: "{{ exporter_headers }}", return_content: true}
      register: exporter_published
      run_once: true

    - name: Compute its digest
      stat: {path: "{{ exporter_folder }}/{{ exporter_archive }}", checksum_algorithm: sha256}
      register: exporter_computed
      run_once: true

    - name: Compare them
      assert: {that: "exporter_computed.stat.checksum == exporter_published.content.split()[0]"}
      run_once: true

    - name: Unpack it
      unarchive: {src: "{{ exporter_folder }}/{{ exporter_archive }}", dest: "{{ exporter_folder }}", extra_opts: [--strip-components=1]}

- name: Install the program
  copy: {src: "{{ exporter_folder }}/exporter", dest: /usr/local/bin/, mode: preserve}
  notify: Restart the exporter

- name: As its user
  become: true
  become_user: exporter
  block:
    - name: Install the data
      copy: {src: "{{ exporter_folder }}/data", dest: /srv/exporter, mode: "0640", directory_mode: "0750"}

    - name: Keep the whole release
      unarchive: {src: "{{ exporter_folder }}/{{ exporter_archive }}", dest: /srv/exporter}

- name: Install the unit
  template: {src: exporter.service.j2, dest: /etc/systemd/system/exporter.service, mode: "0644"}
  notify: Restart the exporter

- name: Enable it
  systemd: {name: exporter, enabled: true}
