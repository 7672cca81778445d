"""What mail programs, courts and records offices print. The rules hold the logic, and these the wording."""

from sensicorpus.text.lexicon import word_set

# A header's fields, with the ways in which OCR misreads them, and their names in other mail programs' languages.
FIELDS = {
    "sender": r"f ?r[oa0](?:m|rn|in)|author|von|de|van|da|fra|från|od|lähettäjä|feladó|kimden|от|από|发件人|差出人",
    "to": r"t[o0]|an|aan|para|à|pour|till?|komu|vastaanottaja|címzett|kime|кому|προς|收件人|宛先",
    "copy": r"b?c[ce]|copy to|copies to|kopi[aeo]?|dw|копия|抄送",
    "date": r"s[ec]nt|date|gesendet|envia[dt][oa]?(?: el| em)?|envoyé|verzonden|inviato|datum|dato|fecha|sendt|skickat"
    r"|wysłano|odesláno|lähetetty|elküldve|gönderildi|отправлено|дата|发送时间|送信日時",
    "subject": r"su ?b ?[jil]?[ec]ct|subj|betreff|asunto|objet|onderwerp|oggetto|assunto|emne|ämne|temat|předmět|aihe"
    r"|tárgy|konu|тема|θέμα|主题|件名",
    "memo": r"re|for|when|where|location|start|end",
    "other": r"sent by|reply[- ]to|sender|importance|priority|sensitivity|attachments?(?!: .{1,300} type=)|attach"
    r"|categories|recurrence|(?:required|optional) attendees|(?:follow up )?flag(?: status)?|message-id|in-reply-to"
    r"|references|received|return-path|delivered-to|organization|mime-version|user-agent|thread-\w{1,10}"
    r"|(?:x|content|list|resent|dkim)-[\w-]{1,40}|(?:signed-off|acked|reviewed|tested|reported|co-authored)-by",
}
REPLY_PREFIXES = r"re|fwd?|aw|wg|tr|sv|vs|vb|antw|res|enc|rv|odp|ynt"
BANNER_TITLES = (
    r"[o0]rigina[l1I] {0,2}(?:message|appointment|text)|(?:begin |end(?: of)? |start of )?forwarded ?(?:message|mail)"
    r"|reply separator|forward header|inline attachment follows|mensaje (?:original|reenviado)|mensagem original"
    r"|message (?:d'origine|transféré)|(?:urspr\w{1,2}ngliche|weitergeleitete) nachricht|messaggio originale"
    r"|(?:oorspronkelijk|doorgestuurd) bericht|oprindelig meddelelse|opprinnelig melding|ursprungligt meddelande"
)
WROTE = word_set("""
    wrote writes écrit schrieb escribió escreveu scritto geschreven schreef skrev skriver kirjoitti napisał napisała
    napisał(a) pisze napsal napsal(a) írta rašė yazdı scris menulis написал написал(а) пишет έγραψε 写道
""")
# The first word of "On ... wrote:".
ON = word_set("On At In Le Am El Em Op Den Il W Dne Dnia Pada Quoting")

# Stamps, by their reason.
_CODE = (
    r"(?:\( ?[bB] ?\) ?\( ?[1-9] ?\)(?: ?\( ?[A-Fa-f] ?\))?|B[1-7](?:\([A-F]\)|[A-F])?|1\.4 ?\([a-hA-H]\)"
    r"|\([bB]\) ?[1-9](?:\([A-F]\)|[A-F])?|b[1-7][A-F]?)"
)
CODES = rf"{_CODE}(?:[,;/ ]{{0,2}}{_CODE}){{0,5}}"
# OCR reads O for 0 in the number, takes letters for digits in the prefix, and puts in spaces.
BATES = (
    r"[A-Z]{2}(?:[A-Z_.-]|\d(?=[A-Z])){0,18}(?: [A-Z]{1,4})?[ _-]?"
    r"(?=[\dO]{0,3}\d{3})(?:[\dO]{6,10}|0[\dO]{3,4}|0\d{2,4} \d{2,6}|0\d \d{4,6}|0\d{5,6} \d{1,3})"
)
STAMPS = {
    "exemption_code": rf"(?:[A-Z/]{{2,10}},)?{CODES}(?: [A-Z/]{{2,10}}){{0,2}}",
    "bates_stamp": rf"{BATES}(?: ?- ?{BATES})?",
    "page_number": r"(?i:page) (?:\d{1,4}|[Il](?= of))(?: ?of ?[\dIl]{1,4})?|- ?\d{1,3} ?-",
    "release_stamp": rf"RELEASED? IN(?: (?:PART|FULL))?[ ,]{{0,2}}(?:{CODES}(?: [A-Z/]{{2,10}}){{0,2}}|[A-Z]{{2,4}})?"
    rf"|(?:PART|FULL)[ ,]{{0,2}}{CODES}|(?:Approved for Release|Declassified)\b.{{0,60}}\d"
    r"|(?:Case|Doc(?:ument)?\.?) No\.? ?[A-Z][\w-]{0,3}\d[\w-]{4,20}\W{0,2}",
    "legend": r"(?:Appellate |USCA\d{0,2} )?(?:Case|Appeal):? ?[\d:]{1,6}-[\w-]{3,30}\s.{0,60}(?:Filed|Page|Pg).{0,80}"
    r"|Source: https?://\S{1,150}|Document ID: [\d.-]{8,40}"
    r"|\W?(?i:(?:this |remainder of (?:this )?)?page (?:is )?(?:intentionally left|left intentionally) blank)\W{0,2}",
}

# One of these makes a legend of a line that has little but LEGEND_WORDS besides.
MARKINGS = (
    r"confidential|privileged|unclassified|classified|secret|proprietary|protective order|eyes only|official use"
    r"|deliberative|pre-?decisional|settlement purposes|foia|work product|internal use"
    r"|do not (?:copy|distribute|forward|cite)|redactions?|produced (?:to|by|in|pursuant)"
)
LEGEND_WORDS = word_set("""
    confidential privileged unclassified classified secret top proprietary protective order eyes only official use
    foia work product internal do not copy distribute forward produced subject to pursuant under highly strictly and
    attorney attorneys client communication information treatment requested for draft sensitive but business contains
    material the a in by of s outside counsel litigation distribution disclosure release exempt from
    deliberative pre decisional predecisional cite or quote settlement purposes fre prepared at obtained via
""")
# The ends of words after which B6 or (b)(6) is a name, and no exemption code.
BEFORE_NO_CODE = ("itamin", "ection", "aragraph", "lause", "oom", "ell", "age", "ate")
