shared: "deep {{ flavour }}"
apple: 2
