deep/d.yml
