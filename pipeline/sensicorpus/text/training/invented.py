"""Invented documents: prose of many styles, with junk of every kind where it usually stands."""

import random
import re
import string
import textwrap
from collections.abc import Callable

from sensicorpus.text.prose.features import BASE_VERB, FINITE_VERB, NOUN, lexicon_row
from sensicorpus.text.prose.kinds import FRAGMENT, PROSE
from sensicorpus.text.spans import Span
from sensicorpus.text.training.examples import STATEMENT, Labelled
from sensicorpus.text.training.material import Material
from sensicorpus.text.training.phrases import Phrases

Block = tuple[str, str]  # a text and its kind

# How often each kind stands among the paragraphs, and below them.
_IN_THE_BODY = {"code": 10, "log": 10, "table": 12, "markup": 2, "garbled": 2, "label": 2, "court_caption": 0.5}
_IN_THE_BODY |= {"citation": 0.5, "residue": 1, "advert": 1.5, "caption": 4, "figures": 3}
_AT_THE_END = {"signature": 0.35, "attachment": 0.04, "disclaimer": 0.12, "licence_notice": 0.04, "mail_footer": 0.5}
_DETAILS = "{$ident|$ident()|$file|$path|$url|$ref|$email|$money|$word $version|$IDENT|--$word|$company|$name|$digits}"
_HEADLINE_ENDS = "{as|after|amid|over|in|despite} {$word $word|$city $word|$word of $word}"
_LEADS = "{$LAST|MR. $LAST|$first|Note|Update|QUESTION|$Word}{:|:| -} "
_STYLES: list[Callable[[str], str]] = [str, str.lower, str.upper]
_CELLS = ["$Word", "$name", "$number", "$money", "$date", "$small.$small%", "$city", "$ident", "$value", "$word $word"]
_CELLS += ["$company", "$ref", "$digits", "$small,$number.00", "$Word $Word", "$WORD"]
_LONG_LOG = 8  # lines, among which some may be plain words
_SHORTEST_NOUN = 5  # letters of a word that a detail may stand in for


def _wrapped(text: str, width: int) -> str:
    lines = text.split("\n")
    return "\n".join(textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) for line in lines)


class Inventor:
    def __init__(self, material: Material, chance: random.Random) -> None:
        self.material, self.chance = material, chance
        sentences = material.technical + material.sentences
        words = [word for text in sentences for word in text.split() if re.fullmatch("[a-z]{4,10}", word)]
        parts = {word: material.lexicon[lexicon_row(word)] for word in sorted(set(words))}
        verbs = [word for word, part in parts.items() if part & FINITE_VERB and word.endswith(("s", "ed"))]
        orders = [word for word, part in parts.items() if part & BASE_VERB and not part & NOUN]
        self.phrases = Phrases(chance, {"word": list(parts), "verb": verbs, "order": orders}, material.messages)

    def document(self) -> Labelled:
        text, spans = "", []
        is_quoted = self._now_and_then(0.1)
        for block, kind in self._blocks():
            block = textwrap.indent(block, "> ") if is_quoted else block
            if kind:
                spans.append(Span(len(text), len(text) + len(block), kind))
            text += block + ("\n" if not kind or self._now_and_then(0.15) else "\n\n")
            is_quoted ^= self._now_and_then(0.03)
        return Labelled(text, spans)

    def _now_and_then(self, share: float) -> bool:
        return self.chance.random() < share

    def _blocks(self) -> list[Block]:
        chance, blocks = self.chance, []
        width = chance.choice([45, 60, 70, 72, 76, 80, 100, 2000, 2000])
        if self._now_and_then(0.06):
            return [(self._notice("software_notice", width), "software_notice") for _ in range(chance.randint(2, 5))]
        if self._now_and_then(0.06):
            language = chance.choice(self.material.foreign)
            return [(textwrap.fill(" ".join(chance.choices(language, k=count)), width), PROSE) for count in (1, 3, 2)]
        pool = chance.choice([self.material.sentences, self.material.technical])
        for _ in range(chance.randint(1, 5)):
            blocks.append(self._short() if self._now_and_then(0.3) else (self._paragraph(pool, width), PROSE))
            if self._now_and_then(0.3):
                [kind] = chance.choices(list(_IN_THE_BODY), list(_IN_THE_BODY.values()))
                junk = self._junk(kind)
                is_wrapped = kind in ("log", "code") and self._now_and_then(0.25)
                blocks.append((_wrapped(junk, 72) if is_wrapped else junk, kind))
        for kind, share in _AT_THE_END.items():
            if self._now_and_then(share):
                if self._now_and_then(0.7 if kind == "mail_footer" else 0.3):
                    blocks.append((chance.choice(["--", "_" * 47, "-" * 60, "***"]), ""))
                blocks += self._ending(kind, width)
                # People also write below a signature, a rule or a footer.
                if self._now_and_then(0.1):
                    blocks.append((chance.choice(["", "PS: ", "P.S. "]) + self._paragraph(pool, width), PROSE))
        if self._now_and_then(0.05):
            blocks.append((self._notice("software_notice", width), "software_notice"))
        elif self._now_and_then(0.05):
            blocks += [("-" * 40, ""), (self._paragraph(pool, width), PROSE)]
        return blocks

    def _ending(self, kind: str, width: int) -> list[Block]:
        chance, phrases = self.chance, self.phrases
        if kind == "signature" and self._now_and_then(0.2):
            motto = textwrap.fill(chance.choice(self.material.sentences)[:160], width)
            forms = ('{name}\n"{motto}"', '"{motto}"\n    -- {name}', "{motto}\n - {name}", "{name}\n\n{motto}")
            return [("--", ""), (chance.choice(forms).format(name=phrases.filled("$name"), motto=motto), kind)]
        if kind == "mail_footer" and self._now_and_then(0.3):
            # Any words may stand in a sponsor's box, so its place and its link must tell it.
            parts = [phrases.of("sales") for _ in range(chance.randint(1, 4))]
            parts += chance.choices(self.material.technical, k=chance.choice([0, 1, 1, 2]))
            pitch = textwrap.fill(" ".join(chance.sample(parts, len(parts))), min(width, 76))
            footer = [("_" * 47, ""), (phrases.filled(phrases.patterns[kind][0]), kind)]
            return [("-" * 72, ""), (f"{pitch}\n{phrases.filled('$url')}", kind), *footer * self._now_and_then(0.7)]
        return [(self._notice(kind, width) if kind in ("disclaimer", "mail_footer") else phrases.of(kind), kind)]

    def _short(self) -> Block:
        kind, pool = self.chance.choice([(STATEMENT, self.material.statements), (FRAGMENT, self.material.fragments)])
        return self.phrases.of(kind) if self._now_and_then(0.6) else self.chance.choice(pool), kind

    def _sentence(self, pool: list[str]) -> str:
        if self._now_and_then(0.15):
            return self.phrases.of(PROSE)
        words = self.chance.choice(pool).split()
        for _ in range(self.chance.choice([0, 0, 0, 1, 1, 2])):
            if len(word := words[at := self.chance.randrange(len(words))]) >= _SHORTEST_NOUN and word.isalpha():
                words[at] = self.phrases.filled(_DETAILS)
        return self.phrases.filled(_LEADS) * self._now_and_then(0.04) + " ".join(words)

    def _paragraph(self, pool: list[str], width: int) -> str:
        sentences = [self._sentence(pool) for _ in range(self.chance.choice([1, 1, 1, 2, 2, 3, 5]))]
        if self._now_and_then(0.15):
            sentences[-1] = sentences[-1].rstrip(".") + self.chance.choice(["", "", ":", " :-)", "..."])
        if self._now_and_then(0.04):
            return string.capwords(self.phrases.of(STATEMENT).rstrip(".") + " " + self.phrases.filled(_HEADLINE_ENDS))
        [style] = self.chance.choices(_STYLES, [90, 7, 3])
        if self._now_and_then(0.1):
            mark = self.chance.choice(["- ", "* ", "  * ", "• ", "1. ", "a) ", "(2) ", "1.\t"])
            items = (textwrap.fill(style(item), width, subsequent_indent=" " * len(mark)) for item in sentences)
            return "\n".join(mark + item for item in items)
        text = textwrap.fill(style(" ".join(sentences)), width, break_long_words=False, break_on_hyphens=False)
        return textwrap.indent(text, self.chance.choice(["  ", "    ", "\t"])) if self._now_and_then(0.1) else text

    def _notice(self, kind: str, width: int) -> str:
        parts = [self.phrases.of(kind) for _ in range(self.chance.choice([1, 1, 2, 3]))]
        return _wrapped(("\n" if kind == "mail_footer" and self._now_and_then(0.7) else " ").join(parts), width)

    def _junk(self, kind: str) -> str:
        chance, count = self.chance, self.chance.choice([1, 1, 2, 3, 5, 8, 14, 24])
        if kind == "garbled" and self._now_and_then(0.5):
            scraps = (
                "".join(chance.choices("eeaoilnrstOIlSE1.,'|-~", k=chance.randint(1, 4))) for _ in range(6 + count)
            )
            return " ".join(scraps)
        if kind == "garbled":
            return chance.randbytes(40 * count).translate(None, bytes(range(11, 32))).decode("cp1252", "ignore")
        if kind == "table" and self._now_and_then(0.4):
            cells, gap = chance.choices(_CELLS, k=chance.randint(3, 7)), chance.choice(["\t", "    ", " | ", " ", " "])
            return "\n".join(gap.join(map(self.phrases.filled, cells)) for _ in range(count + 1))
        if kind in self.material.files and self._now_and_then({"code": 0.7, "log": 0.15, "markup": 1}[kind]):
            lines = chance.choice(self.material.files[kind])
            lines = [line[:200] for line in lines[chance.randrange(len(lines)) :][: count + 2]]
            # Without the licences and manuals that stand in such files, though a comment among code is code.
            wordy = [line for line in lines if re.search(r"(?:\b[A-Za-z]+,? ){6}", line)]
            if len(wordy) > len(lines) / 4:
                lines = [line for line in lines if line not in wordy]
            is_patch = kind == "code" and self._now_and_then(0.2)
            return "\n".join(chance.choice("++- ") * is_patch + line for line in lines)
        if kind in ("log", "code"):
            patterns = chance.choices(self.phrases.patterns[kind], k=chance.randint(1, 3))
            patterns += ["$message"] * (kind == "log" and count >= _LONG_LOG)
            return "\n".join(self.phrases.filled(chance.choice(patterns)) for _ in range(count))
        return self.phrases.of(kind)
