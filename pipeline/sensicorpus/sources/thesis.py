"""Figures published in Neerbek's thesis (2020), for its split proportions and for comparison."""

# Rows in train, dev and test, then the sensitive rows in all. Table 10.4 for Monsanto; section 9.5 for Enron, which
# gives the sensitive rows only as a rounded share.
SILVER = {
    "monsanto": {
        "GHOST": (5900, 500, 532, 3466),
        "TOXIC": (2200, 340, 352, 1446),
        "CHEMI": (2100, 300, 302, 1351),
        "REGUL": (1950, 300, 298, 1274),
    },
    "enron": {
        "PPAY": (104256, 15000, 15000, round(0.13 * 134256)),
        "FAS": (124266, 27000, 27000, round(0.59 * 178266)),
        "FCAST": (187366, 40000, 40000, round(0.31 * 267366)),
        "EDENCE": (117913, 25000, 25000, round(0.23 * 167913)),
    },
}
# Table 10.5, likewise.
GOLDEN = {
    "monsanto": {
        "GHOST": (144, 62, 90, 77),
        "TOXIC": (134, 65, 53, 57),
        "CHEMI": (123, 61, 66, 32),
        "REGUL": (139, 69, 67, 34),
    }
}
# Monsanto sentences by each bin's lower edge: characters before filtering (Table 10.2), words after it (Table 10.3).
CHARACTERS = {0: 1175, 5: 1122, 20: 2428, 75: 2062, 125: 3165, 300: 573, 500: 195, 1000: 54}
WORDS = {5: 705, 10: 2339, 20: 1881, 30: 1076, 40: 572, 50: 605, 75: 203, 100: 114, 150: 42}


def split_sizes(source: str, type: str) -> list[int]:
    """The thesis's train, dev and test sizes for a type or, where it has none, for the nearest whole corpus."""
    types = SILVER.get(source, SILVER["monsanto"])
    rows = [types[type]] if type in types and source in SILVER else types.values()
    return [sum(row[split] for row in rows) for split in range(3)]
