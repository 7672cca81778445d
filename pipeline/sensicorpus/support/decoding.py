"""Bytes into text, for documents, spreadsheets and settings alike."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

import webencodings

_STRAY_BYTES = "sensicorpus.stray_bytes"


def decode(data: bytes, declared: str | None = None) -> str:
    """As a browser does it: by the byte-order mark, else as declared, else as UTF-8.

    A byte that does not fit is the one character that it is in Windows-1252. So one stray byte spoils nothing else,
    and a file that is Windows-1252 throughout reads right.
    """
    encoding = webencodings.lookup(declared or "")
    # Programs write "ASCII" or "Latin-1" whatever they send, so these labels tell nothing.
    is_telling = encoding and encoding.name != "windows-1252"
    return webencodings.decode(data, encoding if is_telling else webencodings.UTF8, _STRAY_BYTES)[0]


def decoded_lines(path: Path) -> Iterator[str]:
    """`decode` for a file of any size, line by line, each with its own ending."""
    with path.open("rb") as file:
        rest = ""
        for chunk in webencodings.iter_decode(iter(lambda: file.read(1 << 20), b""), webencodings.UTF8, _STRAY_BYTES)[
            0
        ]:
            *lines, rest = io.StringIO(rest + chunk, newline="").readlines()
            yield from lines
        yield from filter(None, [rest])


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)
