"""Words for the parser to read in place of placeholders."""

from sensicorpus.core.trees import replace_leaves

# The parser has seen no placeholders, so it is given a word that plays the same part.
STAND_INS = {"[PERSON]": "Smith", "[ADDRESS]": "Broadway", "[BIRTH_DATE]": "1970", "[POSTCODE]": "12345"}
STAND_INS |= dict.fromkeys(("[ACCOUNT]", "[CASE_NUMBER]", "[IBAN]", "[ID_NUMBER]", "[IP_ADDRESS]", "[SECRET]"), "12345")


def with_stand_ins(tokens: list[str]) -> list[str]:
    return [STAND_INS.get(token, token) for token in tokens]


def with_placeholders(tree: str, tokens: list[str]) -> str:
    placeholders = {at: token for at, token in enumerate(tokens) if token in STAND_INS}
    return replace_leaves(tree, placeholders) if tree and placeholders else tree
