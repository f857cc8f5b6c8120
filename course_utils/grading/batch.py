"""Getting every submission's result, several at a time. One failure costs nobody else."""

import asyncio
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..exercises.assignment import BUILT_IN, Assignment, load_assignment
from ..locations import NOTEBOOKS
from ..progress import progress
from .confinement import Room
from .judging import judge
from .limits import Limits
from .records import DIED, Run
from .results import Result
from .store import Store
from .watchdog import Trouble
from .work import Unreadable, Work

_RETRIES = 2


@dataclass(frozen=True)
class Setup:
    """How submissions are run. `own_homework` lists the teacher's own .py files."""

    limits: Limits = Limits()
    confined: bool = True
    jobs: int | None = None
    own_homework: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    """`key` finds the run in the store, and is empty if nothing was stored."""

    result: Result
    key: str = ""
    reused: bool = False


def load_assignments(own: Sequence[Path]) -> dict[str, Assignment]:
    """The course's assignments by name, and the teacher's own by the name of their file."""
    found = {name: load_assignment(name) for name in BUILT_IN}
    for path in own:
        if path.suffix != ".py":
            raise ValueError(f"--homework takes a .py file, and {path} is not one.")
        found[path.name] = load_assignment(path)
    return found


def grade_works(
    works: Sequence[Callable[[], Work]], store: Store, setup: Setup, private: Sequence[Path] = ()
) -> list[Outcome]:
    """An outcome for each work, in order. No kernel sees the `private` paths or the store."""
    outcomes: list[Outcome] = []
    to_run: dict[str, Callable[[], Work]] = {}  # read again in their turn, to spare memory
    for read in works:
        try:
            key = store.key(read())
        except Unreadable as reason:
            outcomes.append(Outcome(Result(str(reason))))
            continue
        if not (result := store.load(key)):
            to_run[key] = read
        outcomes.append(Outcome(result or Result(), key, reused=bool(result)))
    if not to_run:
        return outcomes

    with tempfile.TemporaryDirectory(prefix="course-") as template:
        hidden = (*private, store.folder.parent, NOTEBOOKS / "solutions")
        room = Room(Path(template).resolve(), setup.confined, hidden)
        room.prepare(setup.own_homework)
        batch = _Batch(load_assignments(setup.own_homework), room, setup, store)
        # ZeroMQ cannot use the event loop that Windows has by default.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            new = dict(zip(to_run, runner.run(batch.grade([*to_run.values()])), strict=True))
    return [new.get(outcome.key, outcome) for outcome in outcomes]


@dataclass(frozen=True)
class _Batch:
    """Everything that is the same for all submissions."""

    assignments: dict[str, Assignment]
    room: Room
    setup: Setup
    store: Store
    deaths: set[tuple[str, int]] = field(default_factory=set)

    async def grade(self, works: list[Callable[[], Work]]) -> list[Outcome]:
        """Run them side by side. Then those that met trouble get the computer to themselves."""
        from joblib import cpu_count

        free = asyncio.Semaphore(self.setup.jobs or cpu_count())

        async def in_turn(read: Callable[[], Work]) -> Outcome:
            async with free:
                outcome = await self._grade_one(read)
            bar.update(not outcome.result.trouble)
            return outcome

        with progress(None, "Grading", total=len(works)) as bar:
            outcomes = await asyncio.gather(*map(in_turn, works))
            for _ in range(_RETRIES):
                for k, read in enumerate(works):
                    if outcomes[k].result.trouble:
                        outcomes[k] = await in_turn(read)
        return outcomes

    async def _grade_one(self, read: Callable[[], Work]) -> Outcome:
        from .running import run_work  # slow to import, and a regrade may not need it

        try:
            work = read()
            key = self.store.key(work)
            run = await run_work(work, self.room, self.setup.limits, self.store.seed)
            self._doubt_a_first_death(key, run)
            result, figures = judge(run, work, self.assignments, self.store.seed)
            self.store.save(key, result, figures)
        except Exception as error:  # whatever a notebook does wrong is in `run`, and is not raised
            cause = str(error) if isinstance(error, Trouble | OSError) else repr(error)
            problem = f"the grading computer had trouble ({cause}); run the command again"
            return Outcome(Result(problem, trouble=True))
        return Outcome(result, key)

    def _doubt_a_first_death(self, key: str, run: Run) -> None:
        """Anything can kill a kernel. The notebook is to blame if it dies twice in one cell."""
        if run.stopped == DIED:
            death = key, next(cell for cell, error in run.errors.items() if error == DIED)
            if death not in self.deaths:
                self.deaths.add(death)
                raise Trouble("kernels keep dying")
