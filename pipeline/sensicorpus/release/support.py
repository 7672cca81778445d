"""How many documents and groups stand behind a split, and whether that is too few to trust a score on it."""

from collections.abc import Callable
from typing import Any

import pandas as pd

FEWEST_GROUPS = 10  # with a sensitive sentence
LARGEST_SHARE = 1 / 3  # of the sensitive sentences, for one group


def support(rows: pd.DataFrame) -> dict[str, Any]:
    """From a split's doc_id, group_id and label. It is empty where the rows name no documents."""
    if rows.empty or rows["group_id"].isna().any():
        return {}
    sizes, sensitive = rows["group_id"].value_counts(), rows["group_id"][rows["label"] == 1].value_counts()
    share = float(sensitive.max() / sensitive.sum()) if len(sensitive) else 0.0
    return {
        "documents": int(rows["doc_id"].nunique()),
        "groups": len(sizes),
        "sensitive_groups": len(sensitive),
        "largest_share": round(float(sizes.max() / len(rows)), 4),
        "largest_sensitive_share": round(share, 4),
        "too_thin": len(sensitive) < FEWEST_GROUPS or share > LARGEST_SHARE,
    }


# For a table: each figure's heading, and how it is written.
CELLS: dict[str, Callable[[dict[str, Any]], str]] = {
    "documents / groups": lambda found: f"{found['documents']:,} / {found['groups']:,}",
    "largest group's share": lambda found: f"{found['largest_share']:.0%}",
    "groups with a sensitive sentence": lambda found: f"{found['sensitive_groups']:,}",
    "largest one's share of those": lambda found: f"{found['largest_sensitive_share']:.0%}",
    "enough to go by": lambda found: "no, too thin to trust" if found["too_thin"] else "yes",
}
