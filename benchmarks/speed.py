"""How long every command and its Python function take, on a pamphlet and on a million words.

python benchmarks/speed.py TCP [--only adorn export] [--runs 3] [--whole] [--spacy PYTHON]

TCP is a folder of P5 books, or one with the same books in folders p5, p4 and sgml. Prints Markdown. Times are
medians of CPU seconds. A command's include starting up; a function's are those of a call in a process that has made
one already. The other taggers, and the jobs marked slow in speed_jobs.py, get a tenth of the words unless --whole
is given. CRFsuite needs python-crfsuite. This needs a system with `os.wait4`, so not Windows.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from shutil import rmtree
from statistics import median
from typing import NamedTuple

from speed_jobs import JOBS
from speed_texts import Texts, prepare

HERE = Path(__file__).parent
PEERS = ("perceptron", "crfsuite", "spacy")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    printed: str


class Run(NamedTuple):
    pamphlet: float
    short_call: float
    cpu: float
    wall: float
    megabytes: float
    long_call: float


def cost(command: Sequence[object]) -> Cost:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if status:
            raise ChildProcessError(errors.read().decode().strip().rpartition("\n")[2])
        megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        return Cost(usage.ru_utime + usage.ru_stime, wall, megabytes, out.read(1000).decode(errors="replace"))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    row("---", *["--:"] * (len(names) - 1))


def time_job(name: str, small: Texts, large: Texts, scratch: Path) -> Run:
    def command(texts: Texts) -> Cost:
        rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        return cost([sys.executable, "-m", "adorner", *JOBS[name].arguments(texts, scratch)])

    command(small)  # It may have to compile.
    pamphlet, book = command(small), command(large)
    calls = json.loads(cost([sys.executable, HERE / "speed_jobs.py", name, small.folder, large.folder]).printed)
    return Run(pamphlet.cpu, calls[0], book.cpu, book.wall, book.megabytes, calls[1])


def time_jobs(texts: Mapping[str, Texts], pamphlet: Texts, runs: int, scratch: Path) -> None:
    """The jobs take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[time_job(name, pamphlet, each, scratch) for name, each in texts.items()] for _ in range(runs)]
    heading("Job", "Pamphlet, s", "Its function, s", "Words", "CPU s", "Wall s", "Peak MB", "Its function, s")
    for (name, each), *own in zip(texts.items(), *rounds, strict=True):
        run = Run(*map(median, zip(*own, strict=True)))
        short = f"{run.pamphlet:.2f}", f"{run.short_call:.2f}"
        long = f"{run.cpu:.1f}", f"{run.wall:.1f}", f"{run.megabytes:.0f}", f"{run.long_call:.1f}"
        row(name, *short, f"{each.words:,}", *long)


def time_peers(names: Sequence[str], texts: Texts, runs: int, spacy_python: str) -> None:
    cost([sys.executable, "-m", "adorner", "export", texts / "adorned", "--to", "vrt", "-o", texts.tagged])
    heading("Other taggers", "Words", "Tagging alone, s", "Words a second", "Peak MB")
    for name in names:
        python = spacy_python if name == "spacy" else sys.executable
        try:
            costs = [cost([python, HERE / "speed_peers.py", name, texts.tagged]) for _ in range(runs)]
        except ChildProcessError as error:
            row(name, f"not run: {error}", "", "", "")
            continue
        seconds, megabytes = median(float(each.printed) for each in costs), median(each.megabytes for each in costs)
        row(name, f"{texts.words:,}", f"{seconds:.1f}", f"{texts.words / seconds:,.0f}", f"{megabytes:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tcp", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], metavar="NAME", help="jobs whose names start like these")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--leave-out", default="A0[0-5]*", metavar="PATTERN", help="books that speed was tuned on")
    parser.add_argument("--whole", action="store_true", help="give the slow jobs all the words, not a tenth")
    parser.add_argument("--spacy", default=sys.executable, metavar="PYTHON", help="one that has en_core_web_sm")
    options = parser.parse_args()
    jobs, peers = ([name for name in names if name.startswith(tuple(options.only))] for names in (JOBS, PEERS))
    if not jobs and not peers:
        parser.error(f"choose from {', '.join([*JOBS, *PEERS])}")
    with tempfile.TemporaryDirectory() as folder:
        # Apart, since a command's peak memory is counted from what this process holds when it starts the command.
        with ProcessPoolExecutor(1) as apart:
            prepared = apart.submit(prepare, options.tcp, options.leave_out, options.words, Path(folder))
        pamphlet, texts = prepared.result()
        texts["slow"] = texts["all"] if options.whole else texts["slow"]
        print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
        given = {name: texts[JOBS[name].texts] for name in jobs if JOBS[name].texts in texts}
        time_jobs(given, pamphlet, options.runs, Path(folder, "scratch"))
        if peers:
            time_peers(peers, texts["slow"], options.runs, options.spacy)


if __name__ == "__main__":
    main()
