.hidden/e.yml
