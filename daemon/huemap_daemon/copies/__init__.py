"""Copies: `finder` picks candidates, `linking` is the stage that verifies them for every picture,
`groups` gathers the links, and `extras` decides which files can go."""
