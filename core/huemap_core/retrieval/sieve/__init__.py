"""Spares the scans most rows of a very large library, by a few bytes that stand for each row.
`signs` serves searches by example, `cells` those by colour; `sifting` drives a scan by either."""
