"""Bytes in and out. The readers take an Upload, so the command and the pages share them."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath

import chardet

from mono_core.errors import InputError, located, quoted
from mono_core.limits import LIMITS

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp1250", "cp1251")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def __post_init__(self) -> None:
        with located(self.name):
            _check_size(len(self.content))
            if not self.content:
                raise InputError("The file is empty.")

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()

    def text(self, encoding: str | None = None) -> str:
        whole = len(self.content)
        found = (
            encoding
            or chardet.detect(self.content, max_bytes=whole, include_encodings=ENCODINGS)[
                "encoding"
            ]
        )
        try:
            return self.content.decode(found or "utf-8")
        except (UnicodeError, LookupError):
            raise InputError(
                f"This is not text in the encoding {quoted(found or 'utf-8')}."
            ) from None


def read_file(path: str | os.PathLike[str]) -> Upload:
    try:
        with located(str(path)):
            _check_size(Path(path).stat().st_size)
        return Upload(str(path), Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            target.write_bytes(content)
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None


def _check_size(size: int) -> None:
    LIMITS.check("file_megabytes", -(-size // 2**20), "The file has {} MB")
