"""Why text is dropped after it has been read, and what each reason means to sentence splitting."""

SUBJECT_LABEL = "header_subject"
# A byline, a date or a source, which tells that a headline stands beside it.
CREDIT = "label"
SPEAKER = "speaker"
OTHER_LANGUAGE = "other_language"

# These stand where text was withheld.
REDACTIONS = frozenset({"redaction", "exemption_code"})

# A sentence runs on over these. Any other boilerplate ends it.
TRANSPARENT = REDACTIONS | {
    "quote_mark",
    "lost_space",
    "line_number",
    "padding",
    "page_number",
    "running_head",
    "bates_stamp",
    "legend",
    "release_stamp",
    "link",
}

# For the report and the docs: every reason of the clean, filter and parse stages.
EXPLANATIONS = {
    # By a rule.
    "header": "It is part of a mail's header, such as the sender or the date.",
    "header_banner": "It announces a forwarded message.",
    "header_attribution": "It says who wrote the quoted message, and when.",
    SUBJECT_LABEL: "It is the label before a mail's subject. The subject itself is judged as a sentence.",
    "quote_mark": "It is the mark before a quoted line.",
    "list_mark": "It is the bullet before an item of a list.",
    "lost_space": "It is a question mark that a mail program put in place of a space.",
    "link": "It is what a mail program left in place of a hyperlink or a picture.",
    "separator": "It is a line of dashes, stars or the like.",
    "patch": "It is part of a patch, which lists the changes to a file.",
    "bates_stamp": "It is the number that a page was given when it was produced.",
    "legend": "It is a marking on the page, such as a confidentiality legend or a court's filing stamp.",
    "release_stamp": "It is the stamp of the office that released the record.",
    "running_head": "It stands at the top or the foot of the pages, apart from their text.",
    "page_number": "It is a page's number.",
    "line_number": "It is a line's number in a pleading or a transcript.",
    "padding": "It is the dots that a court reporter's software put in place of spaces.",
    SPEAKER: "It says who speaks in a transcript, as Q. and A. do.",
    "exemption_code": "It is a code, such as (b)(5), that says why something was withheld.",
    "redaction": "It stands where something was blacked out.",
    # By the model, and some also by a rule.
    "signature": "It is part of a signature or a letterhead.",
    "disclaimer": "It is a legal notice of the kind that is added to every message.",
    "licence_notice": "It is a copyright or licence notice.",
    "mail_footer": "It is what a mailing list, a mail service or a phone adds below a message.",
    "software_notice": "A program wrote it, as with a report that a mail was not delivered.",
    "attachment": "It is the name of an attached file.",
    "code": "It is source code, a command or a program's settings.",
    "markup": "It is HTML or other markup.",
    "log": "It is a program's output, such as a log or a stack trace.",
    "table": "It is part of a table, a form or a chart.",
    CREDIT: "It is a byline, a date, a source or a picture's caption on a line of its own.",
    "court_caption": "It is the top of a filing, which names the court and the parties.",
    "binary_noise": "It is encoded or binary data.",
    "garbled": "It is not words, as when OCR misreads a picture.",
    "not_prose": "It is figures, fields or links that make no statement.",
    "caption": "It is names or a title that make no statement.",
    "citation": "It cites a case or a work, and says nothing else.",
    "contact_details": "It is a name with an address or a phone number.",
    "advert": "It is an advertisement, or an invitation to click or subscribe.",
    "residue": "It is header fields that have run together.",
    "too_short": "It is a greeting or a fragment, or has fewer words than `filter.min_words`.",
    # By a library, or by counting.
    OTHER_LANGUAGE: "It is not in English.",
    "too_long": "It has more words than `filter.max_words`.",
    "repeat": "The same sentence was kept from an earlier place.",
    # By the parser.
    "no_tokens": "It has no tokens to parse.",
    "invalid_unicode": "It holds a character that is not valid Unicode.",
    "too_many_subwords": "It is longer than the parser's model can read.",
    "parser_overflow": "The parser's scores for it were not finite numbers.",
    "tree_too_deep": "Its tree is nested too deeply to be read back.",
}
