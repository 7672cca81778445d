"""Text that software or a legal department appends: disclaimers, licence notices, list footers, attachment lines."""

import re
from bisect import bisect_right
from itertools import accumulate

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import word_set
from sensicorpus.text.spans import Span

_ENDING = r"\.(?i:docx?|xlsx?|pp[ts]x?|pdf|txt|rtf|html?|zip|jpe?g|gif|png|bmp|tiff?|vcf|wpd|dat|csv|exe|url|eml|msg)"
_ATTACHMENT_LINE = re.compile(
    rf"""Attachment:\ .{{0,300}}type=\S{{1,100}}$
    | -\ ?[^\n]{{1,120}}{_ENDING}(?:\ ?<<.{{1,150}})?$
    | \S{{1,80}}(?:\ \S{{1,30}}){{0,2}}{_ENDING}$""",
    re.VERBOSE,
)
_ATTACHMENT_MARK = re.compile(
    r"[(<](?:(?:See\s{1,4}attached\s{1,4}file:|Embedded\s{1,4}image\s)(?:[^()\f]|\([^()\f]{0,30}\)){1,200}+\)"
    r"|(?<=<)<[^<>\f]{1,300}+>>|Embedded [^<>\f]{1,60}>)"
)


def _named(patterns: dict[str, str]) -> re.Pattern[str]:
    """Any of the patterns, from the start of a word."""
    choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(f"(?<![a-z])(?=[a-z©])(?:{choices})")


_MESSAGE = r"(?:e-?mail|message|communication|transmission|transmittal|facsimile|fax|telecopy)"
_HANDOUT = r"(?:presentation|report|document|material|newsletter)"
_FEW_WORDS = r"(?:\S{1,20} ){0,5}"
# What disclaimers say. People say most of these things too, so it takes two kinds close together.
_CLAUSES = _named(
    {
        "addressee": rf"intended {_FEW_WORDS}(?:only|solely|exclusively) (?:for|by)|individual or entity"
        r"|for the (?:sole|exclusive) use of|intended for the (?:use|addressee|named|personal|designated)",
        "stranger": r"not (?:the|an?) (?:(?:intended|named|designated) recipient|addressee)|other than the intended",
        "error": rf"receiv\w{{1,3}} (?:this|it|the {_MESSAGE}) {_FEW_WORDS}(?:in error|by mistake)"
        r"|sent to you (?:in error|by mistake)",
        "agent": r"responsible for delivering|from disclosure (?:by|under) applicable law",
        "notify": r"(?:notify|contact|inform|advise|reply to) the (?:sender|system|author)"
        r"|notify us imm|hereby notified",
        "delete": rf"(?:delete|destroy) (?:all copies|the (?:original|material)|th(?:is|e) {_MESSAGE}|it (?:from|and))",
        "ban": r"(?:is|are) (?:strictly )?(?:prohibited|forbidden)|may be unlawful|unauthori[sz]ed (?:use|review|disc)",
        "acts": r"(?:dissemination|distribution|disclosure|copying),? (?:or )?(?:distribution|copying|disclosure|use)",
        "contents": rf"(?:may (?:contain|be)|contains?|is|are) {_FEW_WORDS}(?:confidential|privileged|proprietary)"
        rf" ?(?:and|or|,|information|material)|may contain {_FEW_WORDS}protected by",
        "scope": rf"(?:this|the foregoing) (?:[\w-]{{1,10}} )?{_MESSAGE}\W{{1,2}}"
        r"(?:and|including|with|together with) (?:any|all|its|the)"
        rf"|information (?:contained )?in this (?:\w{{1,10}} )?{_MESSAGE}|is the property of|confidentiality not[ie]",
        "offer": r"not (?:intended to be |be construed as |constitute )?an offer|binding and enforceable"
        r"|for informational? purposes|solicitation",
        "reliance": r"may not be relied|accepts? (?:no|any) (?:liability|responsibility)|accuracy or completeness",
        "views": rf"(?:views|opinions) {_FEW_WORDS}of the (?:author|sender)|not necessarily (?:represent|reflect)",
        "scanned": rf"(?:swept|scanned|checked) {_FEW_WORDS}virus",
        "virus": r"virus[ -]free|presence of .?(?:computer )?virus",
        "law": r"subject to (?:monitoring|the export control)|circular 230",
        "tax": r"purpose of (?:\(i\) )?avoiding|tax advice contained",
    }
)
_ENOUGH_ALONE = {"stranger", "error"}
# A colleague may well write that a file is confidential and should be deleted.
_NOT_ENOUGH = {"contents", "delete"}
_TO_A_STRANGER = re.compile(r"\b(?:you|if|reader|any ?one|any ?body|persons?|entities)\b")
_ABOUT_ITSELF = re.compile(rf"th(?:is|e) (?:\w{{1,12}} )?{_MESSAGE}|recipient|sender|e-?mails")
_NOTICE = _named(
    {
        "licence_notice": r"edrm enron email data set|licensed under a creative commons"
        r"|without (?:\w{1,9} ){0,3}permission (?:of|from) the publisher"
        r"|all rights reserved(?! [a-z])|(?<![a-z] )all rights reserved"
        r"|(?:(?<!the )copyright ?(?:\(c\)|©|\?|,)?|©) ?(?:19|20)\d\d\b",
        "disclaimer": rf"(?:accept|assume)s? no (?:liability|responsibility).{{0,200}}? this {_HANDOUT}"
        rf"|this {_HANDOUT} is {_FEW_WORDS}(?:intended only|for (?:informational|discussion) purposes)"
        r"|th(?:is|ese) (?:materials?|transcript|article|newsletter) may not be (?:copied|re(?:publ|prod|dist|sold))"
        r"|registered in (?:england|scotland|ireland).{0,60}?(?:no|number)\W{1,3}\w{0,2}\d{5}|registered office:"
        r"|e-?mail (?:addresses|correspondence|messages?) .{0,80}?"
        r"(?:are|subject to .{0,40}?) ?public records?(?: law|\.)"
        r"|(?:this|these) .{0,80}?(?:contains?|includes?|are) .{0,20}?forward.looking statements"
        r"|forward.looking statements.{0,300}?actual results.{0,80}?differ"
        r"|not want your e-?mail address released",
        "legend": r"this (?:e-?mail|message) is unclassified",
        "mail_footer": r"(?:(?<![a-z] )|(?:you|here|how|link|or) (?:\w{1,9} ){0,2})to unsubscribe"
        r"|(?:like|wish|want) to be removed from (?:this|our|the) (?:\S{1,20} ){0,2}list"
        r"|you are (?:currently )?subscribed|you (?:are receiving|(?:have )?received) this \S{4,10} because"
        r"|do you yahoo!\?|use of yahoo! groups|get your (?:free|private)[, ].{0,60}(?:msn|hotmail)"
        r"|\bsent (?:from|via) my (?:\w{1,12} ){0,3}(?:i?phone|ipad|blackberry|android|mobile|wireless)"
        r"|before printing this e|(?:not|don.t) print this e-?mail unless"
        rf"|this (?:e-?mail )?{_MESSAGE} (?:has been|was) (?:swept|scanned|checked) {_FEW_WORDS}virus",
    }
)
# A paragraph with none of these is not searched, which saves most of the time.
_SIGNS_OF_DISCLAIMER = word_set(
    "intended error mistake privileged liability virus sender recipient circular export"
) | {"purposes"}
_SIGNS_OF_NOTICE = word_set("""
    edrm commons reserved copyright © unclassified subscribe removed yahoo! msn hotmail virus
    liability responsibility presentation purposes publisher registered
""") | {
    "looking statements",
    "may not be",
    "received this",
    "receiving this",
    "sent from my",
    "sent via my",
    "public rec",
    "print this",
    "printing this",
}
_SENTENCE_END = re.compile(r"""[.?!]["')]?$|^[-*=_~+#]{5}""")
_STOP = re.compile(r"""[a-z]{2}(?<!Corp)(?<!Inc)[.?!]["')]? """)
_LONGEST_GAP = 400
_LONGEST_FOOTER = 4


def claim_attachments(lines: Lines) -> None:
    lines.claim_anywhere(_ATTACHMENT_MARK, "attachment")
    for index, line in enumerate(lines.free):
        may_be = line and ("." in line[-6:-2] or line.startswith(("Attachment:", "-")))
        if may_be and _ATTACHMENT_LINE.match(line) and not (line[0].isalnum() and _continues(lines, index)):
            lines.claim(index, "attachment")


def _continues(lines: Lines, index: int) -> bool:
    above = lines.free[index - 1] if index else ""
    return len(above) > 50 and not _SENTENCE_END.search(above)


def claim_notices(lines: Lines) -> None:
    whole = " ".join(lines.free).lower()
    disclaimer_signs = [sign for sign in _SIGNS_OF_DISCLAIMER if sign in whole]
    notice_signs = [sign for sign in _SIGNS_OF_NOTICE if sign in whole]
    if not disclaimer_signs and not notice_signs:
        return
    follows_disclaimer = False
    for paragraph in list(lines.paragraphs()):
        # One capital is two characters in lower case, which would shift the offsets.
        text = " ".join(lines.free[paragraph.start : paragraph.stop]).replace("İ", "I").lower()
        found = []
        if follows_disclaimer or any(map(text.__contains__, disclaimer_signs)):
            found += [Span(*group, "disclaimer") for group in _disclaimers(text, follows_disclaimer)]
        follows_disclaimer = bool(found)
        if any(map(text.__contains__, notice_signs)):
            found += [Span(*match.span(), match.lastgroup or "") for match in _NOTICE.finditer(text)]
        if found:
            _claim_sentences(lines, paragraph, found)


def _disclaimers(text: str, follows_disclaimer: bool) -> list[tuple[int, int]]:
    groups: list[list[re.Match[str]]] = []
    for match in _CLAUSES.finditer(text):
        if groups and match.start() - groups[-1][-1].end() < _LONGEST_GAP:
            groups[-1].append(match)
        else:
            groups.append([match])
    return [(group[0].start(), group[-1].end()) for group in groups if _is_disclaimer(group, text, follows_disclaimer)]


def _is_disclaimer(clauses: list[re.Match[str]], text: str, follows_disclaimer: bool) -> bool:
    """Contracts also forbid disclosure, but only a disclaimer speaks of the message itself."""
    kinds = {match.lastgroup for match in clauses}
    nearby = text[max(0, clauses[0].start() - 150) : clauses[-1].end() + 150]
    is_enough = (len(kinds) > 1 and kinds != _NOT_ENOUGH) or (kinds & _ENOUGH_ALONE and _TO_A_STRANGER.search(nearby))
    return bool(_ABOUT_ITSELF.search(nearby) and (is_enough or follows_disclaimer))


def _claim_sentences(lines: Lines, paragraph: range, found: list[Span]) -> None:
    """Claim each find from the start of its sentence to the end of the line on which its last sentence ends."""
    contents = lines.free[paragraph.start : paragraph.stop]
    starts = list(accumulate((len(line) + 1 for line in contents), initial=0))
    for start, end, reason in found:
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
        column = _sentence_start(contents[first], start - starts[first])
        # A copyright line may stand right next to the article, so it takes in only what plainly belongs to it.
        is_licence = reason == "licence_notice"
        for _ in range(3):
            is_cut = first and len(contents[first - 1]) > 40 and not _SENTENCE_END.search(contents[first - 1])
            if is_cut and not column and (not is_licence or contents[first][0].islower()):
                first -= 1
                column = _sentence_start(contents[first], len(contents[first]))
        is_footer = len(contents) - last <= _LONGEST_FOOTER and not (first or column)
        for _ in range(6 if is_footer or not is_licence else 0):
            goes_on = not _SENTENCE_END.search(contents[last]) and (len(contents[last]) > 60 or not is_licence)
            last += last + 1 < len(contents) and goes_on
        # A mail service puts its advertisement below its name.
        if reason == "mail_footer" and len(contents) - last <= _LONGEST_FOOTER and _is_ruled_off(contents, first):
            last = len(contents) - 1
        for offset in range(first, last + 1):
            if lines.free[paragraph[offset]]:
                lines.claim(paragraph[offset], reason, column if offset == first else 0)


def _is_ruled_off(contents: list[str], index: int) -> bool:
    return index > 0 and contents[index - 1].endswith(("_____", "-----"))


def _sentence_start(line: str, column: int) -> int:
    stops = [stop.end() for stop in _STOP.finditer(line, max(0, column - _LONGEST_GAP), column)]
    return stops[-1] if stops else max(0, line.rfind(" ", 0, max(0, column - _LONGEST_GAP)))
