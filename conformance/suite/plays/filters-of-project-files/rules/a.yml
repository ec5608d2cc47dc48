a.yml
