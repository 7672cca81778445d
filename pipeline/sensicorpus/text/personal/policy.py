"""What is to be masked, and in what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.text.personal import ADDRESS, FIRST_KINDS, KINDS, PERSON
from sensicorpus.text.spans import Span


@dataclass(frozen=True)
class Policy:
    kinds: frozenset[str] = KINDS
    public_names: tuple[str, ...] = ()

    @classmethod
    def of(cls, segment: Mapping[str, Any]) -> Self:
        """From the `segment` params of a project or of a release. Those of 0.3.0 have only `mask`."""
        chosen = segment.get("kinds", FIRST_KINDS)
        kinds = KINDS if chosen is None else frozenset(kind.lower() for kind in chosen)
        if unknown := kinds - KINDS:
            raise SensicorpusError(
                f"segment.kinds has no {listing(sorted(unknown))}. Choose from: {listing(sorted(KINDS))}."
            )
        kinds -= {PERSON} if segment.get("keep_names") else set()
        return cls(kinds if segment["mask"] else frozenset(), tuple(segment.get("public_names", ())))

    @classmethod
    def of_release(cls, manifest: Mapping[str, Any]) -> Self:
        """One that was imported had no segment stage, and so has no count of what was masked."""
        return cls.of(manifest["params"]["segment"]) if "masked" in manifest["build"] else cls(frozenset())

    @property
    def needs_tagger(self) -> bool:
        return not self.kinds.isdisjoint((PERSON, ADDRESS))


class Passages(NamedTuple):
    """One document."""

    sentences: Sequence[str]
    found: Sequence[Sequence[Span]]  # in each, by `find_private`
    evidence: Sequence[str]  # the sentences and the lines of headers that tell who its people are
