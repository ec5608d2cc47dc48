images: [{name: a, namspace: b}]
packages: [{when: true}]
