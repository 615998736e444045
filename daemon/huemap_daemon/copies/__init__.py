"""Copies: `candidates` picks the pictures to compare, `linking` is the stage that verifies them,
`groups` gathers the links, and `extras` decides which files can go."""
