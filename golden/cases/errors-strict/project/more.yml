- command: ls
  register: listing
  when: names
- command: ls
  when: listing | changed
