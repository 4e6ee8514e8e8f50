"""Set up .venv if needed, then run a task in it. `python make.py --help` lists the tasks."""

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        f"make.py needs Python 3.11 to 3.14, and this is {platform.python_version()}. "
        "Some dependencies have no wheel for any other."
    )
# The pinned numba has no wheel for Intel Macs, so they take the newest versions that do.
PINNED = (sys.platform, platform.machine()) != ("darwin", "x86_64")

recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
wanted, stamp = hashlib.sha256(recipe + bytes(ROOT)).hexdigest(), VENV / "installed"
if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
    print("Installing into .venv; the first time takes a few minutes.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if not PINNED:
        print("An Intel Mac gets other versions, so some stored outputs may differ.", flush=True)
    versions = ["-c", "constraints.txt"] if PINNED else ["--prefer-binary"]
    install = [PYTHON, "-m", "pip", "install", "--quiet", *versions, "-e", ".[dev]"]
    if subprocess.call(install, cwd=ROOT):
        sys.exit("pip could not install the dependencies; its message is above.")
    stamp.write_text(wanted)
sys.exit(subprocess.call([PYTHON, "tasks.py", *sys.argv[1:]], cwd=ROOT))
