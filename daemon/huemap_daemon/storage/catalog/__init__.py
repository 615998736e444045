"""The SQLite catalog of folders, photos and pictures. All of its SQL is in this package.

Each module is a set of functions over a connection that the `Library` hands out.
"""
