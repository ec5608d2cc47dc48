---
# The size of a config is checked as this provider counts it. AWS allows the least.
rolec_provider: aws
