"""A spreadsheet's cell as it is shown."""

import datetime
import re

from sensicorpus.formats.shared.sight import Look, Sight

_PERCENT = re.compile(r"0(?:\.(0+))?%")
# A number format has parts for positive numbers, negative numbers, zero and text. An empty part shows nothing.
_TEXT_PART = 3


def cell_text(value: object, number_format: str, look: Look, sight: Sight) -> str:
    parts = number_format.split(";")
    index = _TEXT_PART if isinstance(value, str) else 0
    is_blanked = len(parts) > max(index, 1) and not parts[index].strip('" ')
    return sight.show(_written(value, number_format), look._replace(is_hidden=look.is_hidden or is_blanked))


def _written(value: object, number_format: str) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and (percent := _PERCENT.search(number_format)):
        return f"{value:.{len(percent[1] or '')}%}"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
