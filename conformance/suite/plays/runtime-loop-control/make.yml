- shell: touch {{ root }}/made; echo make {{ item }} >> {{ root }}/log
- stat: path={{ root }}/made
  register: made
