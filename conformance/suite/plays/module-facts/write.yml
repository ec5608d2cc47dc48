- copy:
    dest: "{{ root }}/out"
    content: |
      {{ of_play }} {{ of_task }} {{ site_rack }} {{ colour }} {{ ansible_depth }} {{ nested }} {{ own }}
      {{ ansible_facts.of_play }} {{ ansible_facts.depth }} {{ ansible_facts.other | default('none') }} {{ ansible_facts[site_a ~ 'b'] is defined }}
      {{ site_lost is defined }} {{ site_a }} {{ site_b }} {{ site_c is defined }} {{ site_B }} {{ hostvars[inventory_hostname].colour }}
