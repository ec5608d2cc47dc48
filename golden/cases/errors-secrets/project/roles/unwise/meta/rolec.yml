warnings:
  - name: even-members
    when: groups.all | length is even
    message: "{{ groups.all | length }} members survive no more failures than one fewer"
    hint: add or remove one
  - {name: never, when: false, message: never, hint: never}
