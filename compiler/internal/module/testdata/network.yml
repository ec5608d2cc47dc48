# Runs against the server of network_test.go. The real Ansible passes it too:
#   go test -run TestNetwork -playbook-with="$(command -v ansible-playbook)"
- hosts: localhost
  gather_facts: false
  vars:
    site: http://127.0.0.1:{{ web }}
  tasks:
    - uri: {url: "{{ site }}/echo", return_content: true, headers: {X-Note: "it's $HOME"}}
      register: plain
    - assert:
        that:
          - plain is not changed and plain.status == 200 and not plain.redirected
          - plain.content == "GET||it's $HOME||"
          - plain.msg == 'OK (17 bytes)' and plain.content_length == '17' and plain.location is undefined

    - uri: "{{ item.args | combine({'url': site ~ '/echo', 'return_content': true}) }}"
      register: sent
      failed_when: sent.content != item.want
      loop:
        - {args: {method: post}, want: "POST||||"}
        - {args: {method: DELETE}, want: "DELETE||||"}
        - {args: {method: PUT, body: "@a\n"}, want: "PUT|application/x-www-form-urlencoded|||@a\n"}
        - {args: {method: POST, body_format: json, body: {a: [1, true]}}, want: 'POST|application/json|||{"a": [1, true]}'}
        - {args: {method: POST, body_format: json, body: "[ ]", headers: {content-type: a/b}}, want: "POST|a/b|||[ ]"}
        - {args: {body_format: json}, want: "GET|application/json|||null"}
        - {args: {method: POST, body_format: form-urlencoded, body: {a: b c&, d: [1, 2]}}, want: "POST|application/x-www-form-urlencoded|||a=b+c%26&d=1&d=2"}
        - {args: {user: u, password: "p:q", force_basic_auth: true}, want: "GET|||UP:Q|"}
        - {args: {method: HEAD}, want: ""}

    - uri: {url: "{{ site }}/moved"}
      register: followed
    - uri: {url: "{{ site }}/moved", method: POST, status_code: "200,302"}
      register: held
    - uri: {url: "{{ site }}/nowhere"}
      register: missing
      ignore_errors: true
    - uri: {url: "http://127.0.0.1:{{ closed }}/"}
      register: refused
      ignore_errors: true
    - uri: {url: "{{ site }}/nowhere"}
      check_mode: true
      register: rehearsed
    - uri: {url: "{{ site }}/third-time"}
      register: retried
      until: retried.status == 200
      delay: 0
    - uri: {url: "{{ site }}/typed?{{ item }}"}
      loop: [application/json, Application/Problem+JSON;%20charset=utf-8, text/plain, application/json&broken]
      register: typed
    - assert:
        that:
          - typed.results | selectattr('json', 'defined') | map(attribute='json.a.1') | list == ['é', 'é']
          - followed.redirected and followed.url == site ~ '/echo' and followed.content is undefined
          - held.status == 302 and held.location.endswith('/echo')
          - "missing is failed and missing.msg == 'Status code was 404 and not [200]: HTTP Error 404: Not Found'"
          - refused is failed and refused.status == -1
          - rehearsed is skipped
          - retried.attempts == 3

    - wait_for: {port: "{{ web }}", timeout: 60}
    - wait_for: {port: "{{ closed }}", state: stopped, timeout: 60}
    - wait_for: {port: "{{ greeter }}", search_regex: '^READY \d+', timeout: 60}
    - wait_for: {path: "{{ folder }}/log", state: absent, timeout: 60}
    - shell: (sleep 0.3; printf 'starting\nup 1\n' >{{ folder | quote }}/log) >/dev/null 2>&1 &
    - wait_for: {path: "{{ folder }}/log", search_regex: '^up \d$', timeout: 60}
      register: logged
    - wait_for: {port: "{{ closed }}", timeout: 1}
      register: late
      ignore_errors: true
    - wait_for: {path: "{{ folder }}/log", search_regex: down, timeout: 1, msg: never down}
      register: silent
      ignore_errors: true
    - assert:
        that:
          - logged is not changed and logged.size == 14
          - late is failed and late.msg == 'Timeout when waiting for 127.0.0.1:' ~ closed
          - silent is failed and silent.msg == 'never down'
