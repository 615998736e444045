"""What the user decided about photos, in a database of its own that outlives the cache.

`store` holds its SQL; `binding` keeps each entry with the photo that `tracking` finds for it.
"""
