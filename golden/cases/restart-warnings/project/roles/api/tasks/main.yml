- name: Amend a unit of the system
  copy: {dest: /etc/systemd/system/cron.service.d/nice.conf, content: "[Service]\nNice=5\n"}
