"""Text that software or a legal department appends: disclaimers, licence notices, list footers, attachment lines."""

import re
from bisect import bisect_right
from itertools import accumulate

from sensicorpus.text.boilerplate.lines import Lines

_EXTENSION = (
    r"\.(?i:docx?|xlsx?|pptx?|pps|pdf|txt|rtf|html?|zip|jpe?g|gif|png|bmp|tiff?|vcf|wpd|dat|csv|exe|mpe?g|url|eml|msg)"
)
_ATTACHMENT = re.compile(
    rf"""Attachment:\ .{{0,300}}type=\S{{1,100}}$
    | -\ ?[^\n]{{1,120}}{_EXTENSION}(?:\ ?<<.{{1,150}})?$
    | (?:(?:<<[^<>]{{1,200}}>>|\(See\ attached\ file:[^)]{{1,200}}\)|\[(?:IMAGE|image:[^\]]{{0,99}}|cid:[^\]]{{1,99}})\])\s*+)++$
    | \(See\ attached(?:\ file:[^)]{{0,200}})?$
    | \S{{1,80}}(?:\ \S{{1,30}}){{0,2}}{_EXTENSION}(?:\)|\ ?>>)?$""",
    re.VERBOSE,
)
_ATTACHMENT_ENDS = (">", ")", "]", "attached", "file:")

_THIS_MESSAGE = r"(?:e-?mail|message|communication|transmission|transmittal|facsimile|fax|telecopy)"
# What disclaimers say. People say each of these too, so it takes two in one paragraph.
_DISCLAIMER_CLAUSES = re.compile(
    rf"""(?P<addressee>intended\ (?:only|solely|exclusively)\ for|intended\ for\ the\ (?:sole|use|addressee|named|exclusive|personal)
        |for\ the\ (?:sole|exclusive)\ use\ of|solely\ for\ the\ (?:use|addressee)|individual\ or\ entity)
    |(?P<stranger>not\ (?:the|an?)\ (?:intended|named|designated)\ (?:recipient|addressee)|other\ than\ the\ intended|not\ the\ addressee)
    |(?P<error>receiv\w{{1,3}}\ (?:this|it)\ (?:\S{{1,20}}\ ){{0,4}}(?:in\ error|by\ mistake))
    |(?P<notify>(?:notify|contact|inform|advise)\ the\ (?:sender|system\ manager|author)|notify\ us\ immediately|hereby\ notified)
    |(?P<delete>(?:delete|destroy)\ (?:all\ copies|the\ (?:original|material)|(?:this|the)\ {_THIS_MESSAGE}|it\ from))
    |(?P<ban>(?:is|are)\ (?:strictly\ )?(?:prohibited|forbidden)|may\ be\ unlawful|unauthori[sz]ed\ (?:use|review|disclosure))
    |(?P<acts>(?:dissemination|distribution|disclosure|copying),?\ (?:or\ )?(?:distribution|copying|disclosure|use|forwarding))
    |(?P<contents>(?:may\ (?:contain|be)|contains?|is|are)\ (?:\S{{1,20}}\ ){{0,4}}(?:confidential|privileged|proprietary)
        \ ?(?:and|or|,|information|material))
    |(?P<subject>this\ (?:electronic\ )?(?:mail\ )?{_THIS_MESSAGE}\W{{1,2}}(?:and|including|with|together\ with)\ (?:any|all|its|the)
        |information\ (?:contained\ )?in\ this\ (?:electronic\ )?{_THIS_MESSAGE}|is\ the\ property\ of|confidentiality\ not[ie])
    |(?P<offer>not\ (?:intended\ to\ be\ |be\ construed\ as\ |constitute\ )?an\ offer|binding\ and\ enforceable|solicitation\ of\ an)
    |(?P<reliance>may\ not\ be\ relied|accepts?\ (?:no|any)\ (?:liability|responsibility)|accuracy\ or\ completeness|be\ error-free)
    |(?P<views>(?:views|opinions)\ (?:\S{{1,20}}\ ){{0,5}}(?:those\ of\ the|of\ the\ (?:author|sender))|not\ necessarily\ (?:represent|reflect))
    |(?P<virus>(?:swept|scanned|checked)\ (?:\S{{1,20}}\ ){{0,6}}virus|virus[ -]free)
    |(?P<tax>circular\ 230|purpose\ of\ (?:\(i\)\ )?avoiding)""",
    re.VERBOSE,
)
_MAY_BE_DISCLAIMER = re.compile(
    r"intended|in error|confidential|privileged|prohibited|liabilit|virus|an offer|necessarily"
)
_NOTICES = {
    "licence_notice": r"edrm enron email data set|licensed under a creative commons|all rights reserved"
    r"|^(?:copyright|©) ?(?:\(c\)|©|\?|,)? ?\d{4}",
    "mail_footer": r"to unsubscribe|to be removed from (?:this|our|the)|you are (?:currently )?subscribed"
    r"|you (?:are receiving|(?:have )?received) this (?:e-?mail|message|newsletter) because|do you yahoo!\?"
    r"|get your (?:free|private)[, ].{0,60}(?:msn|hotmail)|^sent (?:from|via) my .{1,50}$|before printing this e"
    r"|your use of yahoo! groups|wish to (?:unsubscribe|be removed)",
}
_NOTICE = re.compile("|".join(f"(?P<{reason}>{pattern})" for reason, pattern in _NOTICES.items()))
_MAY_BE_NOTICE = (
    "edrm",
    "commons",
    "reserved",
    "copyright",
    "©",
    "subscribe",
    "removed",
    "because",
    "yahoo",
    "get your",
    "sent ",
    "printing",
)
_SENTENCE_END = re.compile(r"""[.?!]["')]?$|^[-*=_~+#]{5}""")
_LONGEST_GAP = 400


def claim_attachments(lines: Lines) -> None:
    for index, line in enumerate(lines.free):
        may_be = "." in line[-6:-2] or line.endswith(_ATTACHMENT_ENDS) or line.startswith("Attachment:")
        if may_be and _ATTACHMENT.match(line) and not (line[0].isalnum() and " " in line and _continues(lines, index)):
            lines.claim(index, "attachment")


def _continues(lines: Lines, index: int) -> bool:
    above = lines.free[index - 1] if index else ""
    return len(above) > 50 and not _SENTENCE_END.search(above)


def claim_notices(lines: Lines) -> None:
    for paragraph in list(lines.paragraphs()):
        words = [" ".join(lines.free[index].lower().split()) for index in paragraph]
        text = " ".join(words)
        found = []
        if _MAY_BE_DISCLAIMER.search(text):
            found += [("disclaimer", group) for group in _disclaimers(text)]
        if any(hint in text for hint in _MAY_BE_NOTICE):
            found += [(match.lastgroup or "", match.span()) for match in _NOTICE.finditer(text)]
        if found:
            ends = list(accumulate(len(line) + 1 for line in words))
            for reason, (start, end) in found:
                first, last = paragraph[bisect_right(ends, start)], paragraph[bisect_right(ends, end - 1)]
                lines.claim_all(_whole_sentences(lines, paragraph, first, last), reason)


def _disclaimers(text: str) -> list[tuple[int, int]]:
    groups: list[list[re.Match[str]]] = []
    for match in _DISCLAIMER_CLAUSES.finditer(text):
        if groups and match.start() - groups[-1][-1].end() < _LONGEST_GAP:
            groups[-1].append(match)
        else:
            groups.append([match])
    return [(group[0].start(), group[-1].end()) for group in groups if _is_disclaimer(group, text)]


def _is_disclaimer(clauses: list[re.Match[str]], text: str) -> bool:
    """Contracts also forbid disclosure, but only a disclaimer speaks of the message itself."""
    kinds = {match.lastgroup for match in clauses}
    nearby = text[max(0, clauses[0].start() - 150) : clauses[-1].end() + 150]
    about_itself = re.search(rf"th(?:is|e) (?:\w{{1,12}} )?{_THIS_MESSAGE}|recipient|sender", nearby)
    return bool(about_itself) and (len(kinds) > 1 or bool(kinds & {"stranger", "virus"}))


def _whole_sentences(lines: Lines, paragraph: range, first: int, last: int) -> range:
    """Widen a run of lines, by a few at most, so that it begins and ends with a sentence."""
    for _ in range(3):
        if first > paragraph.start and len(above := lines.free[first - 1]) > 40 and not _SENTENCE_END.search(above):
            first -= 1
    for _ in range(6):
        if last + 1 < paragraph.stop and not _SENTENCE_END.search(lines.free[last]):
            last += 1
    return range(first, last + 1)
