"""Windows numbers its encodings."""

_LABELS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh", 20866: "koi8-r"}
_LABELS |= {50220: "iso-2022-jp", 50221: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030"}
_LABELS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)} | {65001: "utf-8"}


def label_of(code_page: int) -> str:
    return _LABELS.get(code_page, f"windows-{code_page}")
