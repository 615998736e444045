"""The `huemap` command. `app` lists the commands; each other module holds a few of them."""

from huemap_plugins.cli.app import main

__all__ = ["main"]
