web_port: 80
web_sites: [shop, blog]
