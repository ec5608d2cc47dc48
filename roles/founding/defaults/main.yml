---
# meta/argument_specs.yml describes each variable.

founding_until: ""
