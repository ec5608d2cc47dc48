name: Harbor
port: 8080
zero: 0
ratio: 0.75
enabled: true
disabled: false
nothing: null
accented: café ☃ Straße ΟΔΟΣ
numbers: [3, 1, 4, 1, 5]
words: [pear, Apple, fig]
limits: {soft: 10, hard: 20}
service: {name: api, tls: {ciphers: [a, b]}}
users: [{name: ines, admin: true}, {name: bo, admin: false}, {name: cy, admin: true}]
tree: [{n: a, kids: [{n: b, kids: []}, {n: c, kids: [{n: d, kids: []}]}]}, {n: e, kids: []}]
bad: "{{ nope }}"
bad_list: [a, "{{ nope }}"]
boom: "{{ 1 / 0 }}"
omitted: "{{ omit }}"
omitted_list: ["{{ omit }}", 1]
omitted_dict: {a: "{{ omit }}"}
pair: "{{ (1, 2) }}"
