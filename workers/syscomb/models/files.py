"""A model's file, as a profile names it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from syscomb.core.errors import SyscombError
from syscomb.core.profile import ModelFile
from syscomb.models.scorers.contract import fingerprint

if TYPE_CHECKING:
    from syscomb.models.case.model import CaseModel


def checked_path(file: ModelFile) -> Path:
    if fingerprint(file.path) != file.fingerprint:
        raise SyscombError(f"{file.path}: is not the file that the profile was tuned with; put it back, or tune again")
    return file.path


@lru_cache(maxsize=8)
def open_case_model(file: ModelFile) -> "CaseModel":
    from syscomb.models.case.model import load_case_model

    return load_case_model(checked_path(file))
