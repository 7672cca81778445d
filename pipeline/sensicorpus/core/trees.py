"""One-line Penn trees as strings: escapes, the one reader of brackets, and the thesis's binary form."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeVar

from sensicorpus.support.errors import SensicorpusError

_NAMES = {"(": "LRB", ")": "RRB", "[": "LSB", "]": "RSB", "{": "LCB", "}": "RCB"}
_CHARACTERS = {name: character for character, name in _NAMES.items()} | {"AMP": "&", "EMPTY": ""}
_NAME = "|".join([*_CHARACTERS, r"U\+[0-9A-F]{4}"])
_ESCAPE = re.compile(f"-({_NAME})-")
# The second branch is the hyphen of text that would itself read as an escape.
_UNSAFE = re.compile(rf"[()\[\]{{}}\s]|-(?=(?:{_NAME})[-()\[\]{{}}\s])")
# An opening bracket with its label and any leaf, a closing one, or anything else. Others' leaves may hold spaces.
_PIECE = re.compile(r"\(\s*+([^\s()]*+)(?:\s([^()]++)\))?|(\))|([^\s()]+)", re.ASCII)

Node = TypeVar("Node")


class TreeError(SensicorpusError, ValueError):
    """A text is not a bracketed tree."""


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


def read_trees(
    text: str, leaf: Callable[[str, str], Node], branch: Callable[[str, list[Node]], Node]
) -> Iterator[Node]:
    """Each bracketed tree in `text`, built from the bottom up and from left to right, without recursion.

    `leaf` is given a tag and its leaf as it is written, and `branch` a label and what its children gave.
    """
    parents: list[tuple[str, list[Node]]] = []
    children: list[Node] = []
    for label, written, closer, stray in _PIECE.findall(text):
        if written:
            children.append(leaf(label, written))
        elif closer:
            if not parents:
                raise TreeError("a bracket closes that was never opened")
            if not children:
                raise TreeError("a pair of brackets is empty")
            label, siblings = parents.pop()
            siblings.append(branch(label, children))
            children = siblings
        elif stray:
            raise TreeError(f"'{stray[:20]}' is neither a label nor a leaf")
        else:
            parents.append((label, children))
            children = []
        if not parents:
            yield children.pop()
    if parents:
        raise TreeError("a bracket is never closed")


def read_tree(text: str, leaf: Callable[[str, str], Node], branch: Callable[[str, list[Node]], Node]) -> Node:
    """Like `read_trees`, for a text of exactly one tree."""
    if len(trees := list(read_trees(text, leaf, branch))) != 1:
        raise TreeError(f"there are {len(trees)} trees in place of one")
    return trees[0]


def tagged_leaves(tree: str) -> list[tuple[str, str]]:
    """Each token's tag, and the token unescaped."""
    return [(tag, unescape(written)) for tag, written, _, _ in _PIECE.findall(tree) if written]


def leaves(tree: str) -> list[str]:
    """The tree's tokens, unescaped."""
    return [token for _, token in tagged_leaves(tree)]


def bracketed(label: str, children: list[str]) -> str:
    return f"({label} {' '.join(children)})"


def replace_leaves(tree: str, new: dict[int, str]) -> str:
    """The tree with other (unescaped) tokens at the given places."""
    places = count()

    def leaf(tag: str, written: str) -> str:
        return f"({tag} {escape(new[at]) if (at := next(places)) in new else written})"

    return read_tree(tree, leaf, bracketed)


def to_labelled(tree: str, label: str) -> str:
    """The thesis's form: binary, branching right, with no unary nodes, and `label` on every node."""
    return with_label(labelled_template(tree), label)


def labelled_template(tree: str) -> str:
    """The costly half of `to_labelled`: its result with the labels left out. `with_label` puts them in."""
    return read_tree(tree, lambda _, written: f"( {written})", _branching_right)


def _branching_right(_label: str, children: list[str]) -> str:
    last = children.pop()
    return f"( {' ( '.join(children)} {last}{')' * len(children)}" if children else last


def with_label(template: str, label: str) -> str:
    return template.replace("(", f"({label}")


def _character(found: re.Match[str]) -> str:
    return _CHARACTERS[found[1]] if found[1] in _CHARACTERS else chr(int(found[1][2:], 16))
