"""`course mark` in a process of its own, for the tests and for its benchmark."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def marking(folder):
    """The address that the command prints, and its process."""
    command = [sys.executable, "-m", "course_utils", "mark", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1], server
        finally:
            server.terminate()
            server.communicate()
