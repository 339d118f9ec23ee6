"""The Python interface: `run`, `check` and `why`, and what they return. Each is loaded when it is first used."""
