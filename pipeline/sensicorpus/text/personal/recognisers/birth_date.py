"""Dates of birth. Other dates stay."""

from sensicorpus.text.personal.patterns import MONTH, NAMES, Cue, Recogniser, Spelling

_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:1[89]|20)\d\d"
_DATE = (
    rf"\b(?:\d{{1,4}} ?[-./] ?\d\d? ?[-./] ?\d{{1,4}}|{_DAY}(?:\s+of)?[\s.-]{{0,2}}{MONTH}"
    rf"(?:,?\s{{1,2}}{_YEAR}|-\d{{2,4}})?"
    rf"|{MONTH}\s{{1,2}}(?:{_YEAR}|{_DAY}(?:,?\s{{1,2}}{_YEAR})?)|{_YEAR}(?:\d{{4}})?|\d\d?/\d\d?)(?!\w)"
)
_CUE = Cue(
    r"born(?! (?:of|out|to)\b)|d\.?o\.?b|(?:date|year|day) of birth|birth ?(?:date|day|year)",
    rf"{NAMES}|in|and|respectively|(?:(?:\d\d? )?{MONTH} )?{_YEAR}(?:, {_YEAR}){{0,6}}",
)

RECOGNISERS = [
    Recogniser(
        "birth_date",
        [Spelling(_DATE, lambda match: _CUE.before(match), needs=r"born|birth|d\.?o\.?b")],
        masks=[
            "She was born in Leeds on «3rd of May 1961» and married on 4 June 1990.",
            "DOB: «04/17/1975», admitted 02/03/2001",
            "His date of birth is «March 4, 1980».",
            "They were born in «1950», «1952» and «1961» respectively.",
        ],
        leaves=["The plan was born of the 1998 crisis.", "We met on 3 May 1961."],
        rank=10,
    )
]
