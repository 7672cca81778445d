"""One-line Penn trees as strings: escapes, leaves, and the thesis's binary form. Standard library only."""

import re
from itertools import count

_NAMES = {"(": "LRB", ")": "RRB", "[": "LSB", "]": "RSB", "{": "LCB", "}": "RCB"}
_CHARACTERS = {name: character for character, name in _NAMES.items()} | {"AMP": "&", "EMPTY": ""}
_NAME = "|".join([*_CHARACTERS, r"U\+[0-9A-F]{4}"])
_ESCAPE = re.compile(f"-({_NAME})-")
# The second branch is the hyphen of text that would itself read as an escape.
_UNSAFE = re.compile(rf"[()\[\]{{}}\s]|-(?=(?:{_NAME})[-()\[\]{{}}\s])")
_LEAF = re.compile(r" ([^\s()]+) ?(?=\))")


def escape(token: str) -> str:
    """The token as it is written in a tree. Brackets become -LRB- and so on, and a blank becomes -U+0020-."""
    if token.isalnum():
        return token
    leaf = _UNSAFE.sub(lambda found: f"-{_NAMES.get(found[0]) or f'U+{ord(found[0]):04X}'}-", token) or "-EMPTY-"
    # NLTK takes `\)` for an escaped bracket. A space keeps the two apart, and is no part of the leaf.
    return f"{leaf} " if leaf[-1] == "\\" else leaf


def unescape(leaf: str) -> str:
    leaf = leaf[:-1] if leaf.endswith("\\ ") else leaf
    return _ESCAPE.sub(_character, leaf) if "-" in leaf else leaf


def leaves(tree: str) -> list[str]:
    """The tree's tokens, unescaped."""
    return [unescape(leaf) if "-" in leaf else leaf for leaf in _LEAF.findall(tree)]


def replace_leaves(tree: str, new: dict[int, str]) -> str:
    """The tree with other (unescaped) tokens at the given places."""
    places = count()
    return _LEAF.sub(lambda leaf: f" {escape(new[at])}" if (at := next(places)) in new else leaf[0], tree)


def to_labelled(tree: str, label: str) -> str:
    """The thesis's form: binary, branching right, with no unary nodes, and `label` on every node."""
    return with_label(labelled_template(tree), label)


def labelled_template(tree: str) -> str:
    """The costly half of `to_labelled`: its result with the labels left out. `with_label` puts them in."""
    children: list[str] = []
    parents = []
    for piece in tree.split("(")[1:]:
        tag_and_leaf, closed, rest = piece.partition(")")
        if not closed:
            parents.append(children)
            children = []
            continue
        children.append(f"( {tag_and_leaf.partition(' ')[2]})")
        for _ in range(rest.count(")")):
            node = children.pop()
            if children:
                node = f"( {' ( '.join(children)} {node}{')' * len(children)}"
            children = parents.pop()
            children.append(node)
    return "".join(children)


def with_label(template: str, label: str) -> str:
    return template.replace("(", f"({label}")


def _character(found: re.Match[str]) -> str:
    return _CHARACTERS[found[1]] if found[1] in _CHARACTERS else chr(int(found[1][2:], 16))
