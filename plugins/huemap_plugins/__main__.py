"""`python -m huemap_plugins` is `huemap`."""

from huemap_plugins.cli import main

main()
