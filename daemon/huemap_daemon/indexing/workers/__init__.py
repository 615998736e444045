"""Worker processes, which do all decoding, so that a bad file costs no more than itself.

`pool` is the daemon's side and `main` the worker's; `jobs` and `tasks` travel between them.
"""
