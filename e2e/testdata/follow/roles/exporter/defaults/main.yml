exporter_version: 1
exporter_archive: "exporter-{{ exporter_version }}.{{ ansible_facts.architecture }}.tar.gz"
exporter_folder: "{{ cache }}/{{ ansible_facts.architecture }}/{{ exporter_version }}"
exporter_token: "{{ lookup('env', 'RELEASES_TOKEN') }}"
exporter_headers: "{{ {'Authorization': 'Bearer ' ~ exporter_token} if exporter_token else {} }}"
