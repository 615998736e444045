"""Keep the catalog true to the disk. Events are hints; one comparison with the disk decides.

`roots` starts a `scanner` for each root, which feeds its `hints` to a `comparison`.
"""
