.c.yml
