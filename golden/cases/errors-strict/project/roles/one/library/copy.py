# A patched version of the module.
