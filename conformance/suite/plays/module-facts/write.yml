- copy:
    dest: "{{ root }}/out"
    content: |
      {{ of_play }} {{ of_task }} {{ site_rack }} {{ colour }} {{ ansible_depth }} {{ nested }} {{ own }}
      {{ ansible_facts.of_play }} {{ ansible_facts.depth }} {{ ansible_facts.other | default('none') }} {{ ansible_facts['site_' ~ site_b] }}
      {{ site_lost is defined }} {{ site_a }} {{ site_b }} {{ site_c is defined }} {{ site_B }} {{ hostvars[inventory_hostname].colour }}
      {{ ansible_facts.ports | map(attribute='port') | list }} {{ ansible_facts | list | select('in', ['depth', 'system', 'site_lost', 'own']) | sort }}
