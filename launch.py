"""Set up a private environment in .venv if need be, then open the dashboard or run the tests.

python launch.py [--port P]     the dashboard
python launch.py test [...]     the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project, unless this very list of dependencies is installed already."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = ENVIRONMENT / f"installed{extras}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("The set-up failed; pip's message is above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before pip can check)
        sys.exit("Monotone Lab needs Python 3.11 or newer.")
    testing = arguments[:1] == ["test"]
    install("[dev]" if testing else "")
    module = ["pytest", "-n", "2", *arguments[1:]] if testing else ["mono_core", "app", *arguments]
    command = [str(PYTHON), "-m", *module]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that a signal reaches the server itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
