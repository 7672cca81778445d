"""Keys and tokens, and the passwords that links carry."""

import re

from sensicorpus.text.personal.patterns import Cue, Recogniser, Spelling

_PARAMETER = (
    r"(?:[a-z]{1,12}[_-]){0,3}(?:pwd?|pass(?:wd|word|code)?|pin|token|(?:api|access|auth)?key|secret|sig(?:nature)?"
    r"|auth|credential|jwt|otp|tk|j?session(?:_?id)?)"
)
_KEY = r"(?<![\w/+-])(?=[A-Za-z_+/-]{0,80}\d)[\w+/-]{12,200}+(?:\.[\w-]{6,600}+){0,2}={0,2}"
_CUE = Cue(r"\w{0,20}(?:key|token|secret)s?|bearer|credentials?", "for|api|now|use|new|this|it|here")
_PREFIXES = (
    r"(?:AKIA|ASIA)[A-Z\d]{16}|gh[pousr]_\w{20,255}|github_pat_\w{20,255}|glpat-[\w-]{20,64}|xox[abprs]-[\w-]{10,200}"
    r"|[sr]k[-_](?=[a-z_-]{0,30}[A-Z\d])[\w-]{20,200}|AIza[\w-]{35}|hf_\w{30,60}|eyJ[\w-]{8,999}(?:\.[\w-]{8,2000}){1,2}"
)
_FEWEST_TURNS = 0.35  # for each character, between digits, capitals and small letters. Words and paths have fewer


def _is_random(match: re.Match[str]) -> bool:
    runs = re.findall(r"\d+|[A-Z]+|[a-z]+", match[0])
    return len(runs) >= _FEWEST_TURNS * len(match[0]) and not (match[0].islower() or match[0].isupper())


def _is_named(match: re.Match[str]) -> bool:
    return bool(_CUE.before(match)) and len(re.findall(r"\d+|[A-Za-z]+", match[0])) > 3 and not match[0].istitle()


RECOGNISERS = [
    Recogniser(
        "secret",
        [
            Spelling(r"://[^\s:/@]{0,64}:(?!\[[A-Z_]+\]@)(?P<detail>[^\s/]{1,128})@(?=[\w\[])", needs="://"),
            Spelling(
                rf"(?i:[?&;#]{_PARAMETER})=(?P<detail>[^\s&;#\[\]<>\"')]{{2,2000}}[^\s&;#\[\]<>\"').,])", needs="="
            ),
            Spelling(rf"\b(?:{_PREFIXES})", needs=r"[\w-]{11}"),
            Spelling(_KEY, _is_named, needs="key|token|secret|bearer|credential"),
            Spelling(r"(?<![\w+-])(?=[A-Za-z_+-]{0,80}\d)[\w+-]{24,400}+={0,2}", _is_random, needs=r"[\w-]{11}"),
        ],
        masks=[
            "Join at https://call.example.org/j/5?pwd=«dGhpc0lzTm90UmVhbA» at two.",
            "See https://example.org/a?x=1&access_token=«abc123def».",
            "It reads mysql://clerk:«w@lnut88»@db.example.org/pay nightly.",
            "The API key is «9f8e7d6c5b4a39281706f5e4d3c2b1a0», so keep it safe.",
            "Set SECRET_KEY=«k3j4h5g6f7d8s9a0» first.",
            "He pasted «AKIAAAAABBBBCCCCDDDD» into the chat.",
            "Use «Zx8Qm2Lp0Vt7Rb4Ny6Kc1Hs9» for now.",
        ],
        leaves=[
            "The key is 2001-03-15, and the token gesture failed.",
            "See https://example.org:8080/news/AnnualReport2001FinalDraft?page=2 for more.",
        ],
        rank=0,
    )
]
