"""Street addresses and postcodes in their commonest forms. The tagger finds those that no pattern here does."""

from sensicorpus.text.personal.patterns import Label, Recogniser, Spelling

_WORD = r"(?:[A-ZÀ-Þ][\w'’-]{0,24}\.?|\d{1,3}(?:st|nd|rd|th))"
_STREET = (
    r"(?:Street|Avenue|Road|Boulevard|Lane|Drive|Parkway|Terrace|Crescent|Close|Plaza|Highway|STREET|AVENUE|ROAD)\b"
    r"|(?:St|Ave|Rd|Blvd|Ln|Pkwy|Hwy|AVE|BLVD)\b(?:\.(?=,|\s+[a-z#\d]))?"
)
_UNIT = r"(?:,?\s{1,2}(?:(?i:suite|ste|apt|apartment|unit|flat|room)\.?\s?#?|#\s?)\d{1,5}[A-Z]?\b)"
_STATE = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_ZIP = r"\d{5}(?:-\d{4})?(?![\w%]|[.,]\d)"
_BRITISH_OR_CANADIAN = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
_TOWN = rf"(?:,?\s{{1,3}}(?:{_WORD},?\s{{1,3}}){{1,4}}(?:{_ZIP}|{_BRITISH_OR_CANADIAN}))"
_NUMBER = r"(?<![\w$€£.,/:-])\d{1,5}[A-Za-z]?"
_POSTCODE_CUE = Label(r"zip|zip ?code|post ?code|postal code")

RECOGNISERS = [
    Recogniser(
        "address",
        [
            Spelling(
                rf"(?!(?:19|20)\d\d Wall Street){_NUMBER}\s{{1,2}}(?:{_WORD}\s{{1,2}}){{1,3}}(?:{_STREET})"
                rf"(?:,? [NS]\.?[EW]\b)?{_UNIT}?{_TOWN}?",
                needs=r"\d",
            ),
            Spelling(rf"\b(?i:p\.? ?o\.? box|post office box)\s{{1,2}}\d{{1,7}}\b{_TOWN}?", needs="box"),
            Spelling(
                rf"\b(?i:(?:psc|unit) \d{{3,5}},? box \d{{1,5}}(?:,?\s{{1,3}}[adf]po a[aep] {_ZIP})?)", needs="box"
            ),
        ],
        masks=[
            "Write to «41 North Elm Street, Apt. 5B, Dayton, OH 45402» soon.",
            "She left «7 Orchard Close, Leeds LS6 2QT» in May.",
            "It went to «P.O. Box 4471».",
        ],
        leaves=["He read 3 reports on Wall Street.", "In 2001 Wall Street fell."],
        rank=10,
    ),
    Recogniser(
        "postcode",
        [
            Spelling(rf"[a-z.],? (?:{_STATE})\.? {{1,2}}(?P<detail>{_ZIP})", needs=r"\d"),
            Spelling(rf"\b(?:{_BRITISH_OR_CANADIAN})", needs=r"\d"),
            Spelling(r"\b\d{3,6}(?:[ -]\d{2,4})?\b", _POSTCODE_CUE.before, needs="zip|post"),
        ],
        masks=["He is in Austin, TX «78701» now.", "Her postcode is «LS6 2QT», and his ZIP code is «02139-4307»."],
        leaves=["We sold 78701 units in TX."],
        rank=12,
    ),
]
