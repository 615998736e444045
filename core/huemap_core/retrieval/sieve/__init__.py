"""Spares the scans most rows of a very large library, by a quicker pass over each.
`sieve` holds the rows' `signs` and `swatches` for that pass, and `sifting` drives a scan by it."""
