"""From a fresh clone, with only Python: run a task, after installing what it needs into .venv."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

CHECKS = ".[test,lint]"
"""One install serves both, so that they can run side by side."""
TASKS: dict[str, tuple[str, list[list[str]]]] = {
    "demo": (".", [["gridwarden", "demo", "--auto"]]),
    "test": (CHECKS, [["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]]),
    "benchmark": (".[benchmark]", [["python", "-m", "scripts.benchmark"]]),
    "lint": (CHECKS, [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
    "package": (".[package]", [["python", "-m", "scripts.package"]]),
    "wine": (".", [["python", "-m", "scripts.wine"]]),
}


def run(program: str, *args: str) -> None:
    status = subprocess.run([str(BIN / program), *args], cwd=ROOT, check=False).returncode
    if status:
        sys.exit(status)


def install(what: str) -> None:
    """Once for each state of pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + what.encode()).hexdigest()[:16]
    stamp = VENV / f"installed-{wanted}"
    if not stamp.exists():
        print(f"Installing into {VENV} ...", file=sys.stderr)
        venv.create(VENV, with_pip=True)
        run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", what)
        stamp.touch()


def main(args: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit("Gridwarden needs Python 3.11 or later.")
    if not args or args[0] not in TASKS:
        sys.exit(f"Usage: python scripts/dev.py {'|'.join(TASKS)} [more arguments]")
    what, commands = TASKS[args[0]]
    install(what)
    for command in commands:
        run(*command, *args[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
