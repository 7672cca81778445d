"""Sentences that nobody meant for their reader: advertisements, credits, disclaimers, and what software reports."""

import re

_ADVERT = re.compile(
    r"""\bClick\ (?:[Hh]ere|on\ image) | CLICK\ HERE | \b(?:please|[a-z]{2},)\ click\ here | \bclick\ here\ (?:to|for)\b
    | \b[Ff]or\ a\ (?:free|FREE)\ (?:trial|subscription|demo|copy|quote) | (?:^T|or\ t)o\ subscribe\b
    | \b[Vv]isit\ (?:us\ (?:at|on)\ (?:http|www|the\ [Ww]eb)|our\ [Ww]eb\ ?[Ss]ite\ at)
    | ^(?:For\ more\ information(?:\ about\ .{1,40})?,?\ (?:please\ )?v|V)isit\b.{0,60}(?:www\.|http|\.com\b)
    | ^(?:E-?mail|Send|Forward)\ this\ (?:article|story|page)\ to\ a\ friend
    | ^(?:Follow|Like)\ us\ on\ (?:Twitter|Facebook|LinkedIn|Instagram)
    | [®™].{0,40}\b(?:is\ a|are)\ (?:registered\ )?trademarks?\ of""",
    re.VERBOSE,
)
_SIGNS_OF_ADVERT = ("lick ", "CLICK", "free ", "FREE", "subscribe", "isit", "trademark", " us on ", " a friend")

# A pointer to a web page, in the words that publishers use. One with "I" or "my" in it is somebody's own tip.
_POINTER = re.compile(
    r"(?!.{0,300}\b(?:I|[Mm]y)\b)\W{0,9}(?:(?:For )?(?:[Mm]ore|[Ff]urther) (?:info|stories|news|details)|For info"
    r"|To (?:find out|learn|order)|Visit\b|Find out more|Learn (?:more|about)|Book now"
    r"|Past issues|Complete \w{1,20} (?:and|at))"
)
_NEWSLETTER = re.compile(
    r"\bour (?:advertisers|sponsors)\b|newsletter(?:'s)? archive|\bsubscribe (?:by|to the \w{1,9} (?:text )?version)"
    r"|information on advertising|paste \w{1,9} in(?:to)? your (?:web )?browser|free (?:Real|Flash|Acrobat) ?\w{6}\b"
)
_SIGNS_OF_NEWSLETTER = ("advertis", "sponsors", "newsletter", "subscribe", "browser", "free ")

_MAIL = r"(?:e-?mail|mail|message|document)"
_AUTOMATIC = re.compile(
    rf"""^\W{{0,9}}(?:
        transcript\ of\ session\ follows
      | delivery\ (?:(?:has\ failed\ )?to\ (?:the\ following|these)\ recipient|status\ notification|failure\ report)
      | (?:your|the\ following|this)\ {_MAIL}\b.{{0,120}}?
            (?:(?:not|n't)\ (?:be\ )?delivered(?:\ to:|\.?$|\ to\ one)|not\ reach\ (?:some|the\ following))
      | the\ following\ (?:address|recipient).{{0,20}}(?:fatal\ errors|not\ be\ reached:|failed:)
      | the\ (?:user|recipient)'s\ (?:e-?mail\ (?:name|address)|mailbox)\ (?:is|was)\ (?:not\ (?:found|recog)|full)
      | this\ is\ an\ auto(?:mat\w{{2,6}}|-\w{{1,9}})\ (?:generated|{_MAIL}|reply|response|notif)
      | this\ {_MAIL}\ (?:was|is|has\ been)\ (?:automatically\ generated|generated\ automatically)
      | (?:please\ )?do\ not\ (?:reply|respond)\ (?:directly\ )?to\ this\ automat
      | this\ {_MAIL}\ (?:originated|came|was\ sent)\ from\ (?:outside|an\ external)
      | do\ not\ (?:click|open)\ (?:on\ )?(?:any\ )?(?:links|attachments).{{0,40}}unless\ you
      | you\ don.t\ often\ get\ e-?mail\ from | learn\ why\ this\ is\ important\W?$ | message\ clipped
      | (?:view|read)\ this\ {_MAIL}\ in\ (?:your|a)\ (?:web\ )?browser | to\ stop\ receiving\ (?:these|our)
      | join\ (?:on\ your\ computer,|by\ phone$) | or\ call\ in\ \(audio | find\ (?:your|a)\ local\ number
      | the\ gmt\ offset\ above | do\ not\ delete\ or\ change\ any\ of\ the\ following\ text
      | do\ not\ delete\W{{1,3}}(?:organizer\ note|repeat\ parent)
      | you\ have\ (?:received\ )?a\ new\ (?:fax|voice\ ?mail)
      | to\ (?:view|read|open)\b.{{0,60}}(?:acrobat|adobe)\ reader | you\ (?:must\ have|will\ need)\ (?:the\ )?adobe
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# Sentences of a disclaimer or a list's footer that stand too far from the rest to be found with it.
_DISCLAIMER = re.compile(
    rf"""(?:the\ sender|we)\ (?:\w{{1,9}}\ )?(?:do(?:es)?\ not\ accept|accepts?\ no)\ (?:any\ )?liability
        .{{0,120}}{_MAIL}
    | (?:this|the)\ information.{{0,80}}\ sources\ .{{0,60}}believe[sd]?\ (?:to\ be\ )?reliable
    | (?:e-?mail|the\ internet)\ (?:transmissions?\ )?can\ ?not\ (?:be\ guaranteed|guarantee\ the\ integrity)
    | this\ (?:e-?mail\ )?{_MAIL}\ (?:may\ contain\ (?:confidential|privileged)|has\ been\ swept|was\ sent\ to:)
    | this\ (?:transcript|material)\ may\ not\ be\ (?:copied|published) | no\ (?:portions?|part)\ of\ th.{{0,50}}
        \ may\ be\ (?:used\ in\ any|reproduced)
    | (?:\w{{1,12}}\ )?(?:investors|readers)\ are\ cautioned | if\ you\ do\ not\ wish\ to\ receive\ .{{0,150}}remove
    | the\ following\ section\ of\ this\ message\ contains""",
    re.VERBOSE | re.IGNORECASE,
)
_WARNING = re.compile(r"^\W?(?:CAUTION|WARNING|EXTERNAL(?: E?MAIL)?|NOTE|Note)\W{1,3}")

_LABELLED = re.compile(r"(?:(?i:photo(?:graph)?s?|caption|graphic|chart|graph|byline|dateline)|SECTION|/?CONTACT): ")
_CREDIT_ENDINGS = tuple(f" contributed to this {piece}." for piece in ("report", "story", "article"))
# Where a news story's writer can be reached.
_WRITER = re.compile(
    r"E-mail (?:[A-Z][\w.'-]{0,20} ){2,3}at \[(?:EMAIL|PHONE)\](?: or \[(?:EMAIL|PHONE)\])?\W{0,4}(?:$|\d{4})"
)
# An entry in a news service's index, or a periodical's imprint.
_CATALOGUED = re.compile(r"(?:, \d{2,5} |^)words, [A-Z?]|, \d{2,5} words,$|\(ISSN:? \d")


def stock_reason(text: str) -> str:
    if any(map(text.__contains__, _SIGNS_OF_ADVERT)) and _ADVERT.search(text):
        return "advert"
    if ("http" in text or "www." in text) and _POINTER.match(text):
        return "advert"
    if any(map(text.__contains__, _SIGNS_OF_NEWSLETTER)) and _NEWSLETTER.search(text):
        return "advert"
    if _AUTOMATIC.match(_WARNING.sub("", text[:200], count=1)):
        return "software_notice"
    if _DISCLAIMER.match(text):
        return "disclaimer"
    is_credit = _LABELLED.match(text) or text.endswith(_CREDIT_ENDINGS) or _WRITER.match(text)
    is_entry = ("words," in text or "ISSN" in text) and _CATALOGUED.search(text)
    return "caption" if is_credit or is_entry else ""
