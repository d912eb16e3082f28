"""A race as a state machine, and what each viewer may see of it. Pure."""
