#!/usr/bin/python
# WANT_JSON
print('{"ansible_facts": {"release": 2}}')
