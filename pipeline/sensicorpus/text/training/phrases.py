"""Text made up from the patterns in phrases.txt."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from faker import Faker

_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_FIELD = re.compile(r"\$(\$|[A-Za-z]+)")
_FAKED = {
    "name": "name",
    "first": "first_name",
    "last": "last_name",
    "company": "company",
    "job": "job",
    "street": "street_address",
    "city": "city",
    "state": "state_abbr",
    "zip": "zipcode",
    "phone": "phone_number",
    "email": "company_email",
    "domain": "domain_name",
    "slogan": "catch_phrase",
    "ip": "ipv4",
    "weekday": "day_of_week",
}
_POOL = 2000  # values of each faked field
_FIELDS = {
    "url": "{http://|https://|http://www.|https://lists.|www.}$domain{|/|/$word|/$word/$word.html|/$word?id=$digits}",
    "list": "{$word|$word-dev|$Word-users|$word-devel|$word-discuss|$Word-L|$word-commits}",
    "file": "{$word|$ident}.{c|h|py|java|cpp|xml|conf|so|txt|js|rb|xls}",
    "path": "{/usr/lib/|/home/$word/|src/|trunk/$word/|/var/|./|/etc/|drivers/}{$word/|$word/$word/|}$file",
    "ident": "{$word_$word|$word$Word|$word_$word_$word|$Word$Word|get$Word|$word$small}",
    "dotted": "{org|com|java|net}.$word.$word{|.$Word$Word}",
    "version": "$small.$small{|.$small}",
    "ref": "{$CODE$digits|$CODE-$digits|$CODE0$digits|#$digits|$small:$small-cv-$digits|$number/$small}",
    "money": "{$$$number|$$$small,$number|$$$small.$small million|€$number|£$small,000}",
    "time": "$small:{00|15|30|47}",
    "tel": "{Tel:|Phone:|Fax:|Mobile:|T|M:|Office|Direct:|Ph.|}",
    "level": "{INFO|DEBUG|WARN|ERROR|WARNING|Error|Warning|info|error|notice|FATAL}",
    "bar": "{| )|\t)|\t:|   §}",
    "field": "{Status|Priority|Severity|Component|Product|Version|Resolution|Platform|OS|Key|Project|Issue Type|Type"
    "|Assigned To|Reported By|Keywords|Milestone|Category|Package|Release|Affects Versions|Fix For|Labels|$Word}",
    "value": "{NEW|RESOLVED|FIXED|Open|normal|Major|All|Linux|Bug|unspecified|None|P$small|$version|$name|$email|$word"
    "|$Word|$digits|$date|$ident|$ref}",
}
_DATES = ("%B %d, %Y", "%m/%d/%y", "%d %B %Y", "%b. %d, %Y", "%Y-%m-%d")
_STAMPS = (
    "%b %d %H:%M:%S",
    "%Y-%m-%d %H:%M:%S",
    "%a %b %d %H:%M:%S %Y",
    "%d/%b/%Y:%H:%M:%S +0000",
    "%Y-%m-%dT%H:%M:%SZ",
)


class Phrases:
    def __init__(self, chance: random.Random, words: dict[str, list[str]], messages: list[str]) -> None:
        self.chance = chance
        self.patterns: dict[str, list[str]] = defaultdict(list)
        for line in (Path(__file__).parent / "phrases.txt").read_text("utf-8").splitlines()[1:]:
            if heading := re.fullmatch(r"\[(\w+)\]", line):
                kind = heading[1]
            else:
                self.patterns[kind].append(line.replace("\\n", "\n").replace("\\t", "\t"))
        fake = Faker("en_US")
        fake.seed_instance(chance.random())
        self._pools = {field: [getattr(fake, method)() for _ in range(_POOL)] for field, method in _FAKED.items()}
        moments = [fake.date_time(end_datetime=1_800_000_000) for _ in range(_POOL)]
        self._pools |= words | {field.title(): [word.title() for word in pool] for field, pool in words.items()}
        self._pools["date"] = [moment.strftime(chance.choice(_DATES)) for moment in moments]
        self._pools["stamp"] = [moment.strftime(chance.choice(_STAMPS)) for moment in moments]
        self._made: dict[str, Callable[[], object]] = {
            "$": lambda: "$",
            "small": lambda: chance.randint(1, chance.choice([9, 12, 59])),
            "number": lambda: chance.randint(10, 999),
            "digits": lambda: chance.randint(1000, 10 ** chance.randint(4, 8)),
            "year": lambda: chance.randint(1975, 2026),
            "hex": lambda: f"{chance.getrandbits(chance.choice([28, 32, 64, 160])):x}",
            "initial": lambda: chance.choice("ABCDEFGHJKLMPRST"),
            "code": lambda: chance.choice(words["word"])[: chance.randint(2, 6)],
            "message": lambda: re.sub(
                r"%\w*", lambda _: self.filled("{$ident|$number|$file}"), chance.choice(messages)
            ),
        }

    def of(self, kind: str) -> str:
        return self.filled(self.chance.choice(self.patterns[kind]))

    def filled(self, pattern: str) -> str:
        count = 1  # A NUL keeps each choice apart from the name of a field beside it.
        while count:
            pattern, count = _CHOICE.subn(lambda choice: f"\0{self.chance.choice(choice[1].split('|'))}\0", pattern)
        return _FIELD.sub(lambda field: self._value(field[1]), pattern).replace("\0", "")

    def _value(self, field: str) -> str:
        if field.isupper():
            return self._value(field.lower()).upper()
        if field in self._pools:
            return self.chance.choice(self._pools[field])
        return self.filled(_FIELDS[field]) if field in _FIELDS else str(self._made[field]())
