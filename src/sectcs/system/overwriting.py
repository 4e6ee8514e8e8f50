"""Whether an output may be written: it replaces only an earlier output of its own kind."""

import hashlib
import json
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from sectcs.files import WouldOverwrite
from sectcs.system.output import SUFFIXES


@dataclass(frozen=True)
class Kind:
    """A kind of output, and how to know an earlier one."""

    name: str
    otherwise: str  # what is said of any other file
    suffixes: tuple[str, ...] = ()  # that its name may end in; any, if there are none
    test: Callable[[Path], bool] | None = None  # of its content; without one, it has receipts

    def made(self, path: Path) -> bool:
        """Tell whether a file is an earlier output of this kind."""
        return self.test(path) if self.test else os.access(self._receipt(path), os.F_OK)

    def record(self, path: Path) -> None:
        """Leave a receipt for a file that people edit, by which to know that nobody has.

        Nothing in a sheet of predictions shows whether a person has corrected some.
        """
        with suppress(OSError):  # without a receipt, the file is only harder to replace
            receipt = self._receipt(path)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()

    def _receipt(self, path: Path) -> Path:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return user_state_path("sectcs", appauthor=False) / "receipts" / self.name / digest


def _is_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as zipped:
            return bool(json.loads(zipped.read("model.json"))["format"] == "sectcs model")
    except Exception:  # whatever a foreign or damaged file may raise
        return False


MODEL = Kind("model", "is not a sectcs model", test=_is_model)
REPORT = Kind(
    "report",
    "is not a sectcs report",
    (".html", ".htm"),
    lambda path: b'class="sectcs"' in path.read_bytes(),
)
PREDICTIONS = Kind("predictions", "may hold more than sectcs's own predictions", SUFFIXES)
LABELS = Kind("labels", "may hold labels that are not saved elsewhere", SUFFIXES)
SUGGESTIONS = Kind("suggestions", "may hold labels of yours", SUFFIXES, lambda path: False)


def check_output(output: Path, inputs: Iterable[Path], kind: Kind, force: bool = False) -> Path:
    """Refuse, before any work, an output that cannot be written or would destroy something.

    What `force` would allow raises `WouldOverwrite`.
    """
    target = output.expanduser().resolve()
    for source in (path.expanduser() for path in inputs):
        if target.exists() and source.exists() and target.samefile(source):
            raise ValueError(
                f"{output} is an input, and would be overwritten. Choose another name."
            )
        if source.is_dir() and target.is_relative_to(source.resolve()):
            raise ValueError(f"{output} is inside the corpus {source}. Choose another place.")
    if target.exists() and not target.is_file():
        raise ValueError(f"{output} is a folder or a device. Name a file.")
    if kind.suffixes and target.suffix.lower() not in kind.suffixes:
        raise ValueError(f"The name of the output must end in {', '.join(kind.suffixes)}: {output}")
    folder = next(parent for parent in target.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ValueError(f"{output} cannot be written: {folder} is not a writable folder.")
    if target.exists():
        _check_replaceable(target, output, kind, force)
    return target


def _check_replaceable(target: Path, output: Path, kind: Kind, force: bool) -> None:
    try:
        target.open("r+b").close()  # Windows refuses this while Excel has the file
    except PermissionError:
        raise ValueError(
            f"{output} is read-only, or open in another program. Close it, or choose another name."
        ) from None
    if force:
        return
    locks = (f"~${target.name}", f".~lock.{target.name}#")  # Excel's and LibreOffice's
    if any(target.with_name(lock).exists() for lock in locks):
        raise WouldOverwrite(
            f"{output} is open in another program. Close it, or choose another name."
        )
    if target.stat().st_size and not kind.made(target):
        raise WouldOverwrite(f"{output} exists, and {kind.otherwise}. Choose another name.")
