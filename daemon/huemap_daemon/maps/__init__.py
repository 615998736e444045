"""The library's maps: a `store` holds one and keeps it on disk, and the `trainer` adapts all."""
