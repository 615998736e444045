"""The optional model that tells what a photo shows: `setup` fetches it, and `model` runs it."""
