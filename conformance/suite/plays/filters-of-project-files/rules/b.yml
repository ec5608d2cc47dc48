b.yml
