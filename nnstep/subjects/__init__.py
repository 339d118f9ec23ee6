"""One folder a subject. `nnstep.catalog` finds them by listing this one."""
