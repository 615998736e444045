"""Fetches the subject model, builds its graphs, and puts them in place whole or not at all.

python -m huemap_daemon.subject.setup TARGET_DIR [--from FOLDER]
"""

import argparse
import fcntl
import logging
import os
import shutil
import sys
import warnings
from functools import partial
from pathlib import Path

from huemap_core.subject import building, model
from huemap_core.subject.model import MEND_MODEL, ModelError

INTERRUPTED = 130


def set_up(target: Path, checkpoint: Path | None) -> None:
    """Leave a working model in `target`. One that is there and works is kept."""
    needs = building.BUILDING_NEEDS + (() if checkpoint else ("huggingface_hub",))
    if reason := model.lacking(needs):
        raise ModelError(reason)
    if checkpoint:
        _check_folder(checkpoint)
    if target.exists() and {each.name for each in target.iterdir()} - {*model.FILES, model.RECEIPT}:
        raise ModelError(f"{str(target)!r} holds other files; move them, then {MEND_MODEL}")
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with target.with_name(f".{target.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            building.check(target)
        except ModelError:
            _build(checkpoint or _download(), target)


def _check_folder(checkpoint: Path) -> None:
    for name in building.CHECKPOINT:
        if flaw := building.flaw_in(checkpoint / name):
            raise ModelError(
                f"{name} in {str(checkpoint)!r} {flaw}; give a folder with the files of"
                f" {model.NAME}, or {MEND_MODEL} with no folder to download them"
            )


def _download() -> Path:
    """The checkpoint's folder in the hub's cache. Only what is absent or flawed is fetched."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # both are read on import
    os.environ.setdefault("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # it logs every retry
    warnings.filterwarnings("ignore", module="huggingface_hub")
    in_cache = partial(try_to_load_from_cache, model.NAME, revision=model.REVISION)
    fetch = partial(hf_hub_download, model.NAME, revision=model.REVISION)
    cached = in_cache(building.WEIGHTS)
    if isinstance(cached, str):
        folder = Path(cached).parent
        if not any(building.flaw_in(folder / name) for name in building.CHECKPOINT):
            _say(f"Using {model.NAME} ({model.LICENCE} licence) from {constants.HF_HUB_CACHE}")
            return folder

    megabytes = sum(each.size for each in building.CHECKPOINT.values()) / 1e6
    _say(
        f"Downloading {model.NAME} ({megabytes:.0f} MB, {model.LICENCE} licence)"
        f" from {constants.ENDPOINT} into {constants.HF_HUB_CACHE}"
    )
    for name in building.CHECKPOINT:
        is_there = isinstance(in_cache(name), str)
        try:
            path = Path(fetch(name, force_download=is_there))
        except Exception as error:  # from the hub's client, its HTTP library or its transfer one
            cause = str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
            raise ModelError(f"cannot download {name} ({cause}); {MEND_MODEL} again") from error
        if flaw := building.flaw_in(path):
            raise ModelError(f"the download of {name} {flaw}; {MEND_MODEL} again")
    return path.parent


def _build(checkpoint: Path, target: Path) -> None:
    _say("Building and checking the model")
    draft = target.with_name(f".{target.name}.new")
    shutil.rmtree(draft, ignore_errors=True)  # of a build that was killed
    draft.mkdir(mode=0o700)
    try:
        building.build(checkpoint, draft)
        building.check(draft)
        for path in draft.iterdir():
            with path.open("rb") as file:
                os.fsync(file.fileno())
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path)
    parser.add_argument("--from", dest="checkpoint", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    try:
        set_up(arguments.target.resolve(), arguments.checkpoint)
    except ModelError as error:
        _say(f"huemap: {error}")
    except OSError as error:
        _say(f"huemap: cannot set up the subject model ({error}); mend that, then {MEND_MODEL}")
    except KeyboardInterrupt:
        return INTERRUPTED
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
