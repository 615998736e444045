"""Setting the model up, as `huemap subject enable` runs it."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from huemap_core.subject import ModelError, building, model, unavailable_reason
from huemap_daemon.subject import setup

ENABLE = "`huemap subject enable`"
WITHOUT = "import sys; sys.modules[{!r}] = None; "

MAIN = "import sys; from huemap_daemon.subject.setup import main; sys.exit(main())"


def run_setup(*arguments, prelude="", **environment):
    command = [sys.executable, "-c", prelude + MAIN, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def complaint(done, target):
    """The one line of a failed run, which must have left nothing half made."""
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert not target.exists()
    assert not list(target.parent.glob("*.new"))
    line = done.stderr.splitlines()[-1]
    assert line.startswith("huemap: ")
    return line


@pytest.fixture(scope="module")
def checkpoint(subject_model):
    from huggingface_hub import hf_hub_download

    files = [hf_hub_download(model.NAME, n, revision=model.REVISION) for n in building.CHECKPOINT]
    return Path(files[0]).parent


@contextmanager
def hub_that_sends(body, claimed_size):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if f"/resolve/{model.REVISION}/" in self.path else 404)
            self.send_header("ETag", '"abc"')
            self.send_header("X-Repo-Commit", model.REVISION)
            self.send_header("Content-Length", str(claimed_size))
            self.end_headers()

        def do_GET(self):
            if "Range" in self.headers:
                self.send_error(404)
            else:
                self.do_HEAD()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_folder_mends_a_damaged_model_with_no_network(checkpoint, tmp_path):
    target = tmp_path / "my mödels" / "subject"
    target.mkdir(parents=True)
    (target / model.IMAGE_GRAPH).write_text("cut off")
    target.with_name(".subject.new").mkdir()
    done = run_setup(target, "--from", checkpoint, HF_HUB_OFFLINE="1")
    assert done.returncode == 0, done.stderr
    assert unavailable_reason(target) is None
    assert target.stat().st_mode & 0o077 == 0
    assert not target.with_name(".subject.new").exists()


def test_a_working_model_is_kept(subject_model, tmp_path):
    built = (subject_model / model.RECEIPT).stat().st_mtime_ns
    done = run_setup(subject_model, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr) == (0, "")
    assert (subject_model / model.RECEIPT).stat().st_mtime_ns == built


@pytest.mark.parametrize(("size", "cause"), [(5000, "cannot download"), (1000, "cut off")])
def test_a_download_that_is_cut_off(subject_model, tmp_path, size, cause):
    target = tmp_path / "subject"
    with hub_that_sends(bytes(1000), size) as hub:
        done = run_setup(target, HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path / "hub"))
    line = complaint(done, target)
    assert cause in line
    assert ENABLE in line
    announced = done.stderr.splitlines()[0]
    assert all(fact in announced for fact in (model.NAME, "813 MB", "Apache-2.0", hub))


def test_a_flawed_download_is_fetched_again(checkpoint, tmp_path):
    tokenizer = (checkpoint / model.TOKENIZER).read_bytes()
    for body, blamed in ((tokenizer[::-1], model.TOKENIZER), (tokenizer, building.WEIGHTS)):
        with hub_that_sends(body, len(body)) as hub:
            done = run_setup(tmp_path / "subject", HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path))
        assert blamed in complaint(done, tmp_path / "subject")


@pytest.mark.parametrize(("weights", "cause"), [(None, "missing"), (b"{}", "cut off")])
def test_a_wrong_folder(subject_model, tmp_path, weights, cause):
    (tmp_path / model.TOKENIZER).symlink_to(subject_model / model.TOKENIZER)
    if weights:
        (tmp_path / building.WEIGHTS).write_bytes(weights)
    done = run_setup(tmp_path / "subject", "--from", tmp_path)
    line = complaint(done, tmp_path / "subject")
    assert done.stderr == line + "\n"
    assert all(part in line for part in (building.WEIGHTS, cause, ENABLE))


@pytest.mark.parametrize("package", ["sentencepiece", "huggingface_hub"])
def test_a_missing_extra(tmp_path, package):
    done = run_setup(tmp_path / "subject", prelude=WITHOUT.format(package))
    assert "huemap[subject]" in complaint(done, tmp_path / "subject")


def test_a_target_with_other_files_is_left_alone(subject_model, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="holds other files"):
        setup.set_up(tmp_path, None)
    assert (tmp_path / "notes.txt").read_text() == "mine"
