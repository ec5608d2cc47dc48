zebra: 1
shared: "top {{ flavour }}"
