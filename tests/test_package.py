"""The wheel, as a user installs it."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from harness import PATIENCE_SECONDS, TEAL, save, scene

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(home, tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    # A .pth file gives the dependencies, but not the editable install beside them.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
        sources = [path for path in CHECKOUT.glob("*/huemap_*/**/*") if path.is_file()]
        wanted = {os.path.join(*path.relative_to(CHECKOUT).parts[1:]) for path in sources}
        assert {name for name in wanted if "__pycache__" not in name} <= set(wheel.namelist())

    def huemap(*arguments):
        command = [environment / "bin" / "python", "-m", "huemap_plugins", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True, timeout=PATIENCE_SECONDS)

    photo = save(scene(1, TEAL), home.photos / "a.jpg")
    huemap("add", home.photos, "--wait")
    assert huemap("search", "teal") == f"{photo}\n"
    assert list(packages.glob("huemap_core/retrieval/__pycache__/*.nbi"))
