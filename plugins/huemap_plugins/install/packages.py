"""The distribution's packages that a host needs."""

import platform
from contextlib import suppress
from pathlib import Path

_INSTALLERS = {
    "debian": "apt install",
    "fedora": "dnf install",
    "arch": "pacman -S",
    "suse": "zypper install",
}
# Where the name is not nautilus-python, nemo-python or caja-python.
_LOADER_NAMES = {
    ("debian", "nautilus"): "python3-nautilus",
    ("debian", "caja"): "python3-caja",
    ("fedora", "caja"): "python3-caja",
    ("arch", "caja"): "python-caja",
    ("suse", "nautilus"): "python3-nautilus",
    ("suse", "nemo"): "python3-nemo",
    ("suse", "caja"): "python-caja",
}


def has_python_loader(program: Path) -> bool:
    """Whether the file manager can load an extension that is written in Python."""
    library = f"{program.name}/extensions-*/lib{program.name}-python.so"
    prefixes = {program.parents[1], program.resolve().parents[1]}
    patterns = (f"lib*/{library}", f"lib/*-linux-*/{library}")
    return any(any(prefix.glob(pattern)) for prefix in prefixes for pattern in patterns)


def loader_command(program: str) -> str:
    return install_command(_LOADER_NAMES.get((_family(), program), f"{program}-python"))


def install_command(package: str) -> str:
    installer = _INSTALLERS.get(_family())
    return f"sudo {installer} {package}" if installer else f"install the package {package}"


def _family() -> str:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        names = [release["ID"], *release.get("ID_LIKE", "").split()]
        return next((name for name in names if name in _INSTALLERS), "")
    return ""
