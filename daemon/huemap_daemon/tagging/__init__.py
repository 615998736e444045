"""Edits of the user's own data: keywords, and marks that say "not a copy"."""
