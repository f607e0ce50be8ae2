#!/usr/bin/env python3
"""Run adorner or its tests from this checkout, first installing what they need into .venv.

python run.py adorn samples/sermon.xml    any adorner command
python run.py test                        the tests; further arguments go to pytest
python run.py setup                       only install, with the developers' tools
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("ADORNER_VENV", ROOT / ".venv")).absolute()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {
    "setup": "dev",
    "test": "test",
    "export": "parquet",
    "review": "review",
    "stats": "plot",
}
"""What each command may need beyond the base install."""


def install(extras: str) -> None:
    """Install the checkout in editable mode, unless that was done since setup.cfg last changed."""
    stamp = VENV / f"adorner-{extras}.installed"
    wanted = str(ROOT).encode() + (ROOT / "setup.cfg").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extras}]" if extras != "base" else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the dependencies: see above.")
    # pip compiles what it copies, but an editable install copies nothing, and Python may be set not to keep bytecode.
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", str(ROOT / "adorner")])
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may be handed this script)
        sys.exit("adorner needs Python 3.11 or later.")
    if not arguments:
        print(__doc__)
        return 2
    install(EXTRAS.get(arguments[0], "base"))
    if arguments[0] == "setup":
        return 0
    if arguments[0] == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "adorner", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
