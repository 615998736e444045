"""Installing for this user, undoing that, and laying the files out for a package."""

import os
import shlex
import shutil
from pathlib import Path

from huemap_plugins.gallery.launch import record_file
from huemap_plugins.install import files, parts, session, viewers
from huemap_plugins.install.commands import Commands, require_lasting_environment
from huemap_plugins.install.findings import Finding
from huemap_plugins.install.ledger import Ledger, holds, write
from huemap_protocol import Client, Places


def install() -> list[Finding]:
    require_lasting_environment()
    systemd, present = session.has_systemd(), viewers.present_viewers()
    wanted = list(
        parts.parts_of_desktop(Commands.of_user(), viewers.offered_types(present), systemd)
    )
    texts = {file: text for part in wanted for file, text in part.files.items()}
    changed = {file for file, text in texts.items() if not holds(file, text)}
    ledger, data = Ledger(), parts.data_folder()
    for folder in Places.of_user():
        ledger.expect(folder)
    try:
        # First, so that Huemap is at no moment the default.
        viewers.register(data / "applications", present, ledger)
        for file, text in texts.items():
            ledger.write(file, text)
        _remove(ledger.files - texts.keys(), ledger)
        faults = _start_unit(ledger) if systemd else []
    finally:
        ledger.save()
    if changed:
        # GNOME Shell reads its providers, and GTK its icons, when these change.
        os.utime(data / files.LAUNCHER)
        os.utime(data / files.ICON_THEME)
    session.refresh_search_service()
    return [_finding(part, bool(changed & part.files.keys())) for part in wanted] + faults


def uninstall() -> list[Finding]:
    ledger, places, data = Ledger(), Places.of_user(), parts.data_folder()
    # The names are Huemap's own, so they can go even if the ledger is lost.
    known = [data / path for path in files.for_every_host(Commands(()))]
    known += [parts.unit_file(), parts.autostart_file()]
    installed = {file for file in ledger.files.union(known) if file.exists()}
    _remove(installed, ledger)
    viewers.unregister(data / "applications", ledger)
    session.refresh_search_service()
    with Client() as client:
        client.stop()
    # The gallery ends when its record is gone.
    record_file(places).unlink(missing_ok=True)
    if not places.config_file.exists():
        # No folder was ever added, so these hold only what an idle daemon left.
        for folder in ledger.created & {places.cache, places.state}:
            shutil.rmtree(folder, ignore_errors=True)
    ledger.close()

    done = f"removed {len(installed)} files; an open file manager keeps its menu until it restarts"
    findings = [Finding("Desktop", done if installed else "nothing was installed")]
    if places.config_file.exists():
        kept = f"kept your folders ({places.config}), keywords ({places.data})"
        findings.append(Finding("Your data", f"{kept} and their index ({places.cache})"))
    for copy in parts.system_copies_of_provider():
        # Beside a launcher, it is a distribution's package's.
        if not (copy.parents[2] / files.LAUNCHER).exists():
            removal = shlex.join(["sudo", "rm", str(copy)])
            findings.append(Finding("GNOME Shell", "a file is left in a system folder", removal))
    return findings


def lay_out(prefix: Path, python: str) -> list[Path]:
    """Every host's files, as they lie below /usr. Nothing else is touched or started."""
    commands = Commands((python,))
    texts = {prefix / "share" / path: text for path, text in files.for_every_host(commands).items()}
    texts[prefix / "lib/systemd/user" / files.UNIT] = files.unit(commands)
    for file, text in texts.items():
        write(file, text)
    return sorted(texts)


def _unit_link() -> Path:
    return parts.unit_file().with_name("default.target.wants") / files.UNIT


def _start_unit(ledger: Ledger) -> list[Finding]:
    ledger.expect(_unit_link().parent)
    session.systemctl("daemon-reload")
    answer = session.systemctl("enable", "--now", files.UNIT)
    if answer.returncode == 0:
        return []
    cause = answer.stderr.strip().rpartition("\n")[2]
    return [Finding("Login", f"the unit failed: {cause}", f"systemctl --user status {files.UNIT}")]


def _remove(unwanted: set[Path], ledger: Ledger) -> None:
    unit = parts.unit_file()
    managed = unit in unwanted and session.has_systemd()
    if managed:
        session.systemctl("disable", "--now", files.UNIT)
    if unit in unwanted:
        _unit_link().unlink(missing_ok=True)
    for file in unwanted:
        ledger.remove(file)
    if managed:
        session.systemctl("daemon-reload")


def _finding(part: parts.Part, changed: bool) -> Finding:
    if changed and part.then and not part.obstacle:
        return Finding(part.name, part.gives, part.then)
    return part.finding
