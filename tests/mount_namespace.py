"""A shell in a mount namespace of its own, which a daemon that it starts shares."""

import shlex
import subprocess

from harness import HUEMAP


class Namespace:
    def __init__(self, folder, as_real_root=False):
        as_user = [] if as_real_root else ["--user", "--map-root-user"]
        self._shell = subprocess.Popen(
            ["unshare", *as_user, "--mount", "sh"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
        )

    def tries(self, script):
        try:
            print(
                f"{{ {script}; }} >/dev/null </dev/null; echo $?",
                file=self._shell.stdin,
                flush=True,
            )
        except BrokenPipeError:
            return False
        return self._shell.stdout.readline() == "0\n"

    def run(self, script):
        assert self.tries(script), script

    def start_daemon(self):
        self.run(f"{shlex.quote(HUEMAP)} status")

    def close(self):
        self._shell.kill()
        self._shell.wait()
