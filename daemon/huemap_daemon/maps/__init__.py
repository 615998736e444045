"""The library's maps: `atlas` holds one and keeps it on disk, `cartographer` trains them all."""
