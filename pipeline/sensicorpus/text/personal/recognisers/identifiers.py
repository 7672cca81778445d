"""The numbers that an office gives to a person or to a person's case, and those of their computers."""

import ipaddress
import re

from sensicorpus.text.personal.patterns import CODE, DATE, LIST, Cue, Label, Recogniser, Spelling, has_digits

_PAPERS = (
    r"passports?|licen[cs]es?|permit|dl|mrn|nhs|npi|medicare|medicaid|medical record|national insurance|nino|ein|tin"
    r"|itin|vin|aadhaar|badge|(?:id|identity) card|plates?|(?:user ?)?id|identification|identity"
)
# These also count people and things, so they need "number" or the like after them.
_HOLDERS = (
    r"patient|employee|staff|personnel|payroll|student|member(?:ship)?|customer|client|subscriber|inmate|prisoner|booking"
    r"|policy|claim|insurance|tax|ni|hospital|chart|visa|alien|registration|benefit|pension|personal|voter|service"
)
_NUMBER = r"(?= ?#|\W{1,2}(?:numbers?|nos?|nr|id|ref|reference)\b)"
_ID_CUE = Label(rf"{_PAPERS}|(?:{_HOLDERS}){_NUMBER}|patient|inmate", f"{LIST}|plate|card")
_THING = Cue(r"(?:message|meeting|conference|deal|order|product|process|request|content|bug|commit)\W{1,2}id")
_CASE_CUE = Label(
    rf"cases?|dockets?|(?:applications?|appeal|cause|complaint|petition|indictment|matter|file|action|incident|report"
    rf"|crime|warrant|charge|proceedings?){_NUMBER}|applications?(?= \(nos?\b)",
    rf"{LIST}|[\w/-]{{0,12}}\d[\w/-]{{0,12}}",
)
_NUMBERED = Cue(r"nos?|applications?", rf"{LIST}|\d{{1,6}}/\d\d")
_LAW = Cue(r"law|act|decree|directive|regulation|resolution|order|circular|protocol|article")
_VERSION = Cue(r"versions?|v|release|build|sections?|clause|paragraph|§")


def _is_id(match: re.Match[str]) -> bool:
    is_plate = has_digits(match, 2) and len(match[0]) > 5 and match[0].isupper()
    if not (has_digits(match, 5) or is_plate) or not (cue := _ID_CUE.before(match)):
        return False
    return ("number" in cue.lower() or not DATE.match(match[0])) and not _THING.before(match)


def _is_case(match: re.Match[str]) -> bool:
    """In "in this case, 25000 will do" and "in that case 2001 is lost", a case is no lawsuit."""
    cue = _CASE_CUE.before(match)
    is_labelled = re.search(r"(?i)#|\b(?:n[or]s?|numbers?|ref\w*)\b", cue)
    is_plain = match[0].isdigit() and (len(match[0]) < 5 or not cue.endswith(("case ", "Case ", "docket ")))
    is_other = DATE.fullmatch(match[0]) or is_plain or re.search(r"[,.] $", cue)
    return bool(cue) and has_digits(match, 3) and bool(is_labelled or not is_other)


def _is_application(match: re.Match[str]) -> bool:
    """European courts write a serial number and a year. Laws are numbered so too, and seasons look alike."""
    return (len(match[0]) > 7 or bool(_NUMBERED.before(match))) and not _LAW.before(match)


def _is_ip_address(match: re.Match[str]) -> bool:
    try:
        ipaddress.ip_address(match[0])
    except ValueError:
        return False
    return has_digits(match, 4) and not _VERSION.before(match)


RECOGNISERS = [
    Recogniser(
        "id_number",
        [
            Spelling(CODE, _is_id, needs=r"\d"),
            Spelling(r"\b[A-CEGHJ-PR-TW-Z]{2}(?: ?\d\d){3} ?[A-D]\b", needs=r"\d"),  # British national insurance
        ],
        masks=[
            "Her passport number is «X4471920», and his driver's license is «D123-4567-8901».",
            "See patient no. «88-20417» (MRN: «00452219»).",
            "His NHS number is «943 476 5919», and he gave «AB 12 34 56 C» too.",
            "Employee ID «E-20417» drove the car with plate «7ABC123».",
        ],
        leaves=["The licence was $25000 a year.", "The policy is 2001-2002's.", "We have staff, 12000 of them."],
        rank=15,
    ),
    Recogniser(
        "case_number",
        [
            Spelling(
                r"(?<![\w:-])(?:\d:)?\d\d(?:\d\d)?[- ]?(?i:cv|cr|civ|mj|md|bk)\.?[- ]?\d{3,7}(?:-[A-Z]{2,4}){0,2}\b",
                needs=r"\d",
            ),
            Spelling(r"(?<![\w$€£/.,-])\d{2,6}/\d\d(?![\w/%]|[.,]\d)", _is_application, needs=r"/\d"),
            Spelling(CODE, _is_case, needs=r"\d"),
        ],
        masks=[
            "It began with an application (no. «4471/03») against the State.",
            "Applications «51234/09» and «61234/10» were joined.",
            "Case No. «F-2016-07895» and «3:14-cv-00417-JD» are open.",
            "Quote complaint number «204171» when you write.",
        ],
        leaves=["In that case 2001 is lost.", "Law no. 2845/83 held in 1999/00.", "In any case, 25000 will do."],
        rank=15,
    ),
    Recogniser(
        "ip_address",
        [
            Spelling(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)", _is_ip_address, needs=r"\.\d"),
            Spelling(r"(?i)(?<![\w:])(?:[a-f\d]{0,4}:){2,7}[a-f\d]{1,4}\b", _is_ip_address, needs=r":[a-f\d]{0,4}:"),
        ],
        masks=["She logged in from «203.0.113.47» and «2001:db8::8a2e:370:7334»."],
        leaves=["Version 10.2.0.4 came at 10:30:15, not 192.168.100.1000."],
        rank=5,
    ),
]
