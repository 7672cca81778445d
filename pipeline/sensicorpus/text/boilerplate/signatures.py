"""The signature below "-- ", the line by which mail sets one off (RFC 3676). Other signatures are left to the model."""

from sensicorpus.text.boilerplate.lines import Lines

_LONGEST_SIGNATURE = 10  # lines
_POSTSCRIPTS = ("PS", "P.S", "ps", "p.s")


def claim_signatures(lines: Lines) -> None:
    for mark in [index for index, line in enumerate(lines.free) if line == "--"]:
        is_standard = lines.text.startswith("-- ", lines.starts[mark])
        lines.claim_all([mark, *(_signature(lines, mark) if is_standard else ())], "signature")


def _signature(lines: Lines, mark: int) -> list[int]:
    """The rest of the message, if it is short enough to be one."""
    found = []
    for index in range(mark + 1, len(lines))[: _LONGEST_SIGNATURE + 1]:
        line = lines.free[index]
        is_over = lines.contents[index] and (not line or lines.depths[index] != lines.depths[mark])
        if is_over or index in lines.subjects or line.startswith(_POSTSCRIPTS):
            break
        found.append(index)
    return found if len(found) <= _LONGEST_SIGNATURE else []
