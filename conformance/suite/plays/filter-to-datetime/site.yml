- hosts: all
  gather_facts: false
  vars:
    early: "{{ '2031-02-27 23:59:58' | to_datetime }}"
    late: "{{ '9 Mar 31 1:02PM .25' | to_datetime('%d %b %y %I:%M%p .%f') }}"
    zoned: "{{ '2031-03-09T01:00:00-0330' | to_datetime('%Y-%m-%dT%H:%M:%S%z') }}"
    zulu: "{{ '2031-03-09T04:30:00Z' | to_datetime('%Y-%m-%dT%H:%M:%S%z') }}"
  tasks:
    - set_fact: {kept: "{{ early }}"}
    - {set_fact: {bad: "{{ item | to_datetime }}"}, loop: ["2031-02-30 00:00:00", "2031-02-03 00:00:00 x", "2031-02-03"], ignore_errors: true}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ early }} {{ late }} {{ zoned }} {{ zulu }} {{ kept | type_debug }} {{ bad is defined }}
          {{ late - early }} | {{ early - late }} | {{ zoned - zulu }} | {{ early + (late - early) + (late - early) }}
          {{ (early - late).days }} {{ (early - late).seconds }} {{ (early - late).microseconds }} {{ (late - early).total_seconds() }}
          {{ early < late }} {{ early >= late }} {{ zoned == zulu }} {{ zoned == early }} {{ kept == early }} {{ [late, early] | min }} {{ 'y' if early - early else 'n' }}
          {{ late.year }} {{ late.month }} {{ late.day }} {{ late.hour }} {{ late.minute }} {{ late.second }} {{ late.microsecond }} {{ late.weekday() }} {{ late.isoweekday() }}
          {{ late.strftime('%A %-d %B %Y, %H:%M:%S.%f [%z%Z] %j') }} {{ zoned.strftime('%H %z %Z') }} {{ zulu.strftime('%Z') }}
          {{ zoned.isoformat() }} {{ zoned.timestamp() }} {{ early | to_json }} {{ early | string | length }}
          {{ 'Sunday,  January  5 1969 12 am GMT' | to_datetime('%A, %B %d %Y %I %p %Z') }} {{ '68 100%' | to_datetime('%y 100%%') }} {{ '2031112' | to_datetime('%Y%m%d') }}
