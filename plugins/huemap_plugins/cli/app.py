"""The command group, and the one place where a failure becomes a line and an exit status."""

import importlib
import sys

import click

from huemap_plugins.cli.terminal import warn
from huemap_protocol import HuemapError

# Each command's module, in the order of the help. Only the one that is run gets imported.
COMMANDS = {
    "browse": "browse",
    "add": "folders",
    "remove": "folders",
    "similar": "queries",
    "search": "queries",
    "copies": "copies",
    "duplicates": "copies",
    "unique": "unique",
    "wall": "wall",
    "map": "maps",
    "palette": "queries",
    "rankers": "queries",
    "tag": "tags",
    "wait": "folders",
    "status": "status",
    "skipped": "status",
    "subject": "subject",
    "install": "desktop",
    "uninstall": "desktop",
    "doctor": "desktop",
    "digikam": "digikam",
    "pause": "control",
    "resume": "control",
    "stop": "control",
    "daemon": "control",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{COMMANDS[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)


@click.group(
    cls=_Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda word: word.replace("color", "colour"),
    },
)
@click.version_option(package_name="huemap")
def huemap() -> None:
    """Find photos by how they look.

    Begin with `huemap add ~/Pictures`, then try `huemap search teal`.
    """


def main() -> None:
    try:
        huemap(prog_name="huemap")
    except (HuemapError, OSError) as error:
        warn(f"huemap: {error}")
        sys.exit(1)
