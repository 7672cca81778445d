"""What labelled text lacks: names and addresses from everywhere, odd case, slips, and placeholders."""

import random
import re
import warnings
from collections.abc import Callable
from pathlib import Path

from anyascii import anyascii
from faker import Faker
from faker.config import AVAILABLE_LOCALES

from sensicorpus.text.personal.training.examples import MAX_WORDS, Example, Word, labelled, runs
from sensicorpus.text.personal.words import WORD

# Shares of the sentences.
SWAPPED, LOWER_CASE, CAPITALS, MISREAD, MISTYPED, MASKED = 0.25, 0.13, 0.03, 0.04, 0.12, 0.06
ENGLISH, OWN_SCRIPT = 0.25, 0.08  # shares of the invented names and addresses
PLAIN_WORD = 0.15  # the share of invented full names whose surname is an ordinary noun
_MISREADINGS = [("l", "1"), ("i", "l"), ("o", "0"), ("m", "rn"), ("rn", "m"), ("e", "c"), ("h", "b"), ("S", "5")]
_MISREADINGS += [("I", "l"), ("n", "ri"), ("u", "ii"), ("t", "f"), ("a", "s"), ("O", "0"), ("d", "cl"), ("B", "8")]
_FRAMES = Path(__file__).with_name("frames.txt").read_text("utf-8").splitlines()


class Variety:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        Faker.seed(seed)
        with warnings.catch_warnings(action="ignore"):  # of locales that have been renamed
            fakers = {locale: Faker(locale) for locale in AVAILABLE_LOCALES}
        self._english = [fakers["en_US"], fakers["en_US"], fakers["en_GB"]]
        self._people, self._addresses = (
            [
                faker
                for locale, faker in fakers.items()
                if any(p.__module__.endswith(f"{kind}.{locale}") for p in faker.providers)
            ]
            for kind in ("person", "address")
        )
        self._fillers: dict[str, Callable[[], Example]] = {
            "first": lambda: self._name("first"),
            "last": lambda: self._name("last"),
            "name": lambda: self._name(
                self._random.choice(
                    [
                        "first",
                        *["first last"] * 5,
                        "first initial last",
                        "initial last",
                        "first first last",
                        "first last-last",
                    ]
                )
            ),
            "address": self._address,
            "place": lambda: labelled(self._spelt(self._faker(self._addresses).city()), "place"),
            "company": self._company,
            "job": lambda: labelled(self._english[0].job()),
        }

    def invented(self) -> Example:
        parts = re.split(r"\{(\w+)\}", self._random.choice(_FRAMES))
        return [word for at, part in enumerate(parts) for word in (self._fillers[part]() if at % 2 else labelled(part))]

    def varied(self, example: Example) -> Example:
        if self._chance(SWAPPED):
            example = self._swapped(example, "person", self._name_like)
        if self._chance(2 * SWAPPED):
            example = self._swapped(example, "address", lambda _: self._address())
            example = self._swapped(
                example, "place", lambda run: self._fillers["place"]() if self._chance(0.5) else run
            )
        if self._chance(LOWER_CASE):
            example = [word._replace(text=word.text.lower()) for word in example]
        elif self._chance(CAPITALS):
            example = [word._replace(text=word.text.upper()) for word in example]
        elif self._chance(CAPITALS):
            case = self._random.choice([str.upper, str.lower])
            example = [word._replace(text=case(word.text)) if word.person > 0.5 else word for word in example]
        if self._chance(MISREAD):
            example = [self._misread(word) if self._chance(0.15 + 0.4 * word.person) else word for word in example]
        if self._chance(MISTYPED):  # or any word that is unknown would seem a name
            example = [self._mistyped(word) if self._chance(0.12) else word for word in example]
        if self._chance(MASKED):
            example = self._swapped(example, "person", lambda run: self._masked(run, "[PERSON]"))
            example = self._swapped(example, "address", lambda run: self._masked(run, "[ADDRESS]"))
        return example[:MAX_WORDS]

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _faker(self, among: list[Faker]) -> Faker:
        return self._random.choice(self._english if self._chance(ENGLISH) else among)

    def _spelt(self, text: str) -> str:
        """English text mostly spells other scripts in its own."""
        is_latin = all(character < "\u0370" or "\u1e00" <= character < "\u1f00" for character in text)
        return text if is_latin or self._chance(OWN_SCRIPT) else anyascii(text).replace("`", "").title()

    def _name(self, form: str) -> Example:
        faker = self._faker(self._people)
        parts = {
            "first": faker.first_name,
            "last": faker.last_name,
            "initial": lambda: f"{faker.random_uppercase_letter()}.",
        }
        if "first last" in form and self._chance(PLAIN_WORD):
            parts["last"] = lambda: self._english[0].word("noun").title()
        return labelled(re.sub(r"\w+", lambda part: self._spelt(parts[part[0]]()), form), "person")

    def _name_like(self, run: Example) -> Example:
        """A name of the same form, with the initials and the signs that it had."""
        words = [at for at, word in enumerate(run) if len(word.text) > 1]
        if len(words) == 1:
            new = [self._name(self._random.choice(["first", "last"]) if len(run) == 1 else "last")]
        else:
            new = [*(self._name("first") for _ in words[1:]), self._name("last")]
        swaps = dict(zip(words, new, strict=False))
        return [word for at, old in enumerate(run) for word in swaps.get(at, [old])]

    def _address(self) -> Example:
        faker = self._faker(self._addresses)
        lines = faker.street_address() if self._chance(0.4) else faker.address()
        lines += f"\n{faker.secondary_address()}" if self._chance(0.1) and hasattr(faker, "secondary_address") else ""
        lines += f"\n{self._english[0].country()} {faker.postcode()}" if self._chance(0.1) else ""
        text = self._spelt(lines).replace("\n", self._random.choice([" ", ", "]))
        return labelled(text, "address" if re.search(r"\d", text) else "place")

    def _company(self) -> Example:
        """Only with a word that marks it as one, since most are named after people."""
        ending = self._random.choice(
            ["Inc.", "Ltd", "LLC", "Group", "& Co.", "Holdings", "GmbH", "Bank", "Hospital", "Energy"]
        )
        return labelled(f"{self._spelt(self._faker(self._people).last_name())} {ending}")

    def _swapped(self, example: Example, kind: str, new: Callable[[Example], Example]) -> Example:
        return [word for inside, run in runs(example, kind) for word in (new(run) if inside else run)]

    def _masked(self, run: Example, placeholder: str) -> Example:
        """Mostly all of the run, or else its start or its end."""
        cut = self._random.randrange(len(run))
        whole, start, end = [Word(placeholder)], [Word(placeholder), *run[cut + 1 :]], [*run[:cut], Word(placeholder)]
        return self._random.choice([whole, whole, whole, start, end])

    def _mistyped(self, word: Word) -> Word:
        if len(word.text) < 4 or not word.text.isalpha():
            return word
        at = self._random.randrange(1, len(word.text) - 1)
        one, other = word.text[at], word.text[at + 1]
        slip = self._random.choice([other, one + one + other, other + one, self._random.choice("aeiou") + other])
        return word._replace(text=word.text[:at] + slip + word.text[at + 2 :])

    def _misread(self, word: Word) -> Word:
        slips = [slip for slip in _MISREADINGS if slip[0] in word.text]
        text = word.text.replace(*self._random.choice(slips), 1) if slips else word.text
        return word._replace(text=text) if WORD.fullmatch(text) else word
