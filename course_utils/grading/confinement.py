"""Where a submission runs: a scratch folder, a bare environment, and bubblewrap around both."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..locations import DATA, PACKAGE

_ADVICE = """Submissions cannot be confined here: {cause}
Confinement needs Linux and bubblewrap (sudo apt install bubblewrap). Ubuntu 24.04 also needs an
AppArmor profile that allows it; on macOS and Windows, use a Linux virtual machine or WSL 2.
--unconfined runs without it. The notebooks can then do whatever you can do on this computer, which
is a risk with anyone else's. For your own homework, run hw.check() in its last cell instead."""

# Only these parts of the system and of Python's folders are visible, and only for reading.
_PARTS = ["bin", "sbin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo"]
_PYTHON = os.path.abspath(sys.executable)  # a ".." would lead through a hidden folder
_SETTINGS = ["/etc/ld.so.cache", "/etc/alternatives"]


class Unavailable(ValueError):
    """Bubblewrap is missing or does not work."""


@dataclass(frozen=True)
class Room:
    """How to make a scratch folder and run a command in it.

    Each scratch folder starts as a copy of `template`. `private` paths stay hidden even if they lie
    inside Python's own folders.
    """

    template: Path
    confined: bool
    private: tuple[Path, ...] = ()

    def prepare(self, files: list[Path]) -> None:
        """Fill the template with `files` and Matplotlib's font cache, which tries the room out."""
        for folder in ("home", "tmp"):
            (self.template / folder).mkdir()
        for file in files:
            shutil.copy(file, self.template / "home")
        if self.confined and not shutil.which("bwrap"):
            raise Unavailable(_ADVICE.format(cause="bubblewrap is not installed."))
        trial = subprocess.run(
            self.command(self.template, ["-c", "import course_utils, matplotlib.font_manager"]),
            env=self.environment(self.template),
            capture_output=True,
            text=True,
        )
        if trial.returncode and self.confined:
            raise Unavailable(_ADVICE.format(cause=trial.stderr.strip()))
        if trial.returncode:
            raise OSError(f"Python does not start in {self.template}: {trial.stderr.strip()}")

    def furnish(self, scratch: Path, files: dict[str, bytes]) -> None:
        """Fill a scratch folder. The template's files replace a student's of the same name."""
        for name, content in files.items():
            (scratch / "home" / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "home" / name).write_bytes(content)
        shutil.copytree(self.template, scratch, dirs_exist_ok=True)

    def environment(self, scratch: Path) -> dict[str, str]:
        """None of the teacher's variables, and one thread, since kernels run side by side."""
        threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
        return {
            **dict.fromkeys([*threads, "LOKY_MAX_CPU_COUNT", "TQDM_DISABLE", "PIP_NO_INDEX"], "1"),
            **dict.fromkeys(["HOME", "USERPROFILE"], str(scratch / "home")),
            **dict.fromkeys(["TMPDIR", "TEMP"], str(scratch / "tmp")),
            **{name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},  # Windows
            "PATH": os.pathsep.join([str(Path(_PYTHON).parent), os.defpath]),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",  # a set has the same order in every run
            "PYTHONUTF8": "1",
        }

    def command(self, scratch: Path, arguments: list[str]) -> list[str]:
        """The command that runs Python with these arguments, and no module of the scratch's."""
        python = [_PYTHON, "-P", *arguments]
        if not self.confined:
            return python
        visible = list(dict.fromkeys(path for path in _visible() if path.exists()))
        options: list[object] = ["--unshare-all", "--die-with-parent", "--new-session"]
        options += ["--cap-drop", "ALL", "--unsetenv", "JPY_PARENT_PID"]
        options += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
        options += ["--bind", scratch / "tmp", "/tmp", "--bind", scratch / "tmp", "/dev/shm"]
        for path in visible:
            options += ["--ro-bind", path, path]
        for hidden in _within(visible, self.private):
            cover = (
                ["--tmpfs", hidden, "--remount-ro"] if hidden.is_dir() else ["--bind", os.devnull]
            )
            options += [*cover, hidden]
        options += ["--bind", scratch, scratch, "--chdir", scratch / "home"]
        options += ["--remount-ro", "/dev", "--remount-ro", "/"]
        return [shutil.which("bwrap") or "bwrap", *map(str, options), *python]


def _visible() -> Iterator[Path]:
    """Python and the package. Of a checkout, that is not the notebooks, some being solved."""
    prefixes = [Path("/"), Path("/usr"), Path(sys.base_prefix), Path(sys.prefix)]
    link = Path(_PYTHON)
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent / link.readlink()))
        prefixes.append(link.parent.parent)
    yield from (prefix / part for prefix in prefixes for part in _PARTS)
    yield from map(Path, _SETTINGS)
    yield from [PACKAGE, DATA]
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())


def _within(visible: list[Path], private: tuple[Path, ...]) -> set[Path]:
    """Each name under which a private path would be seen, outermost only."""
    names = {
        folder / path.resolve().relative_to(folder.resolve())
        for folder in visible
        for path in private
        if path.exists() and path.resolve().is_relative_to(folder.resolve())
    }
    return {name for name in names if names.isdisjoint(name.parents)}
