- name: Prepare the system
  ansible.builtin.import_tasks: system.yml

- name: Install the application
  ansible.builtin.import_tasks: application.yml

- name: Put nginx in front of it
  ansible.builtin.import_tasks: proxy.yml
