"""How names are compared, and how rows and values are listed in a message."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any


class AmbiguousError(ValueError):
    """The file can be read in several ways, and `option` must be given one of `choices`."""

    def __init__(self, message: str, option: str = "", choices: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


@lru_cache(4096)
def tidy(text: str) -> str:
    """Text with single plain spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(4096)
def key(text: str) -> str:
    """What is left of a name or label once letter case, spacing and a full stop are ignored."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("–", "-")
    return " ".join(text.replace("_", " ").split()).removesuffix(".")


def listed(values: Iterable[Any], most: int = 8) -> str:
    values = list(values)
    rest = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(quoted, values[:most])) + rest


def quoted(value: Any) -> str:
    return repr(value[:59] + "…" if isinstance(value, str) and len(value) > 60 else value)
