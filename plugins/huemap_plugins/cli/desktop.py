"""`install`, `uninstall` and `doctor`."""

import os
import sys
from pathlib import Path

import click

from huemap_plugins import install as desktop
from huemap_plugins.cli.options import PATH, json_option
from huemap_plugins.cli.terminal import counted, print_json, say
from huemap_protocol import HuemapError, Places


@click.command()
@click.option("--prefix", type=PATH, metavar="DIR", help="Only lay the files out, for a package.")
@click.option("--python", metavar="FILE", help="With --prefix: the Python that they start.")
def install(prefix: str | None, python: str | None) -> None:
    """Put Huemap in the desktop's menus and search.

    It also starts at login from now on. `huemap uninstall` undoes all of this.
    """
    if python is not None and (prefix is None or not os.path.isabs(python)):
        raise click.UsageError("--python takes an absolute path, and goes with --prefix DIR")
    if prefix == "":
        raise click.UsageError("--prefix needs a folder")
    if prefix is not None:
        for file in desktop.lay_out(Path(prefix), python or sys.executable):
            say(str(file))
        return
    findings = desktop.install()
    if not Places.of_user().config_file.exists():
        findings.append(desktop.Finding("Folders", "none is watched yet", "huemap add ~/Pictures"))
    _tell(findings)


@click.command()
def uninstall() -> None:
    """Take Huemap off the desktop; your data is kept."""
    _tell(desktop.uninstall())


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check each part, and say what mends it."""
    findings = []
    for finding in desktop.examine():
        findings.append(finding)
        if not as_json:
            say(f"{'FAIL' if finding.mend else 'ok':<5}{_line(finding)}")
            if finding.mend:
                say(f"{'':<5}{_line(desktop.Finding('', f'To mend: {finding.mend}'))}")
    if as_json:
        print_json({"parts": [{**each._asdict(), "ok": not each.mend} for each in findings]})
    if broken := list(dict.fromkeys(finding.part for finding in findings if finding.mend)):
        raise HuemapError("config", f"{counted(len(broken), 'part')} to mend: {', '.join(broken)}")


def _tell(findings: list[desktop.Finding]) -> None:
    for finding in findings:
        say(_line(finding))
    if to_do := [finding for finding in findings if finding.mend]:
        say("")
        say("Left for you to do:")
        for finding in to_do:
            say(_line(finding._replace(text=finding.mend or "")))


def _line(finding: desktop.Finding) -> str:
    return f"{finding.part:<13}{finding.text}"
