"""All that is kept on disk: the `catalog`, the `index` and `derived` arrays, and `userdata`.

The `library` holds the catalog and the index together, and is the way to both.
"""
