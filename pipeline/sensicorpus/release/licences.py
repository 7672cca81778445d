"""Licences by the names that Dataverse, Hugging Face and citation files know them by."""

import re
from typing import NamedTuple


class Licence(NamedTuple):
    name: str
    spdx: str = ""
    uri: str = ""


_KNOWN = (
    Licence("CC0 1.0", "CC0-1.0", "http://creativecommons.org/publicdomain/zero/1.0"),
    *(
        Licence(f"CC {kind} 4.0", f"CC-{kind}-4.0", f"http://creativecommons.org/licenses/{kind.lower()}/4.0")
        for kind in ("BY", "BY-SA", "BY-NC", "BY-NC-SA", "BY-ND", "BY-NC-ND")
    ),
    Licence("MIT", "MIT", "https://opensource.org/licenses/MIT"),
)


def same_name(one: str, other: str) -> bool:
    return re.sub(r"[\W_]", "", one).lower() == re.sub(r"[\W_]", "", other).lower()


def find_licence(name: str) -> Licence:
    return next((licence for licence in _KNOWN if same_name(licence.name, name)), Licence(name))
