"""Spares the scans most rows of a very large library, by a quicker pass over each.
`arrays` holds the rows' `signs` and `swatches` for that pass, and `bounded_scan` uses it."""
