shop: {list: [2], inner: {y: "{{ late }}"}, scalar: {now: mapping}}
template: {z: 1}
