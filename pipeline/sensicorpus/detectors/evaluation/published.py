"""What the three papers report, to print beside ours."""

_MONSANTO = ("GHOST", "TOXIC", "CHEMI", "REGUL")
_ENRON = ("PPAY", "FAS", "FCAST", "EDENCE")


def _by_type(types: tuple[str, ...], rows: dict[str, tuple[float, ...]]) -> dict[str, dict[str, float]]:
    return {type: {model: values[at] for model, values in rows.items()} for at, type in enumerate(types)}


# Accuracy in percent, by setting, type and model.
ACCURACY = {
    # The thesis's Table 10.6, and Tables 5.4 and 5.5 for Enron.
    "silver": _by_type(
        _MONSANTO,
        {
            "InfRule": (57.80, 59.71, 60.33, 67.33),
            "C-san-1": (49.60, 52.94, 54.00, 61.33),
            "C-san-1.5": (62.40, 65.29, 67.67, 71.33),
            "C-san-2": (72.60, 70.29, 71.33, 74.33),
            "Keyword-Max": (78.60, 73.24, 80.67, 75.00),
            "LSTM": (83.60, 77.33, 86.67, 82.33),
            "RecNN": (86.60, 75.00, 83.67, 87.00),
        },
    )
    | _by_type(
        _ENRON,
        {
            "InfRule": (90.37, 59.75, 75.00, 82.22),
            "C-san-1": (90.30, 59.75, 79.10, 83.71),
            "C-san-1.5": (90.18, 59.59, 63.49, 80.99),
            "C-san-2": (88.65, 59.59, 63.49, 73.42),
            "LSTM": (95.94, 96.61, 84.96, 89.30),
            "RecNN": (96.30, 95.89, 83.01, 88.56),
        },
    ),
    "silver_to_golden": _by_type(_MONSANTO, {"RecNN": (54.44, 69.81, 54.55, 68.66)}),  # Table 10.7
    "golden": _by_type(  # Tables 10.8 and 10.10
        _MONSANTO,
        {
            "Majority": (75.56, 69.81, 84.85, 91.04),
            "InfRule": (76.67, 73.58, 84.85, 92.04),
            "C-san-1": (77.78, 73.58, 83.33, 91.04),
            "C-san-1.5": (75.56, 69.81, 84.85, 91.04),
            "C-san-2": (75.56, 69.81, 84.85, 91.04),
            "LSTM": (77.78, 69.81, 84.85, 91.04),
            "RecNN": (75.56, 71.70, 80.30, 88.06),
            "RecNN-tf": (77.78, 71.70, 84.85, 92.54),
        },
    ),
}
# Murukannaiah et al., Tables 6 and 7: the privacy class's precision and recall, and the mean F1 of both classes.
INCIDENTS = {
    "Naive-Bayes": (0.863, 0.924, 0.888),
    "SVM": (0.962, 0.897, 0.931),
    "SVM-TF-IDF": (0.960, 0.890, 0.926),
    "Random-Forests": (0.931, 0.820, 0.879),
    "Privacy-keyword": (0.918, 0.700, 0.816),
    "Privacy-and-Solove-keywords": (0.664, 0.930, 0.719),
    "Top-3-keywords": (0.721, 0.932, 0.781),
}
# Berardi et al., Table 1: ENER at each share, on their own government records.
REVIEWED_SHARES = (0.05, 0.10, 0.20)
ENER = {
    "Baseline": (0.189, 0.263, 0.306),
    "U-Theoretic": (0.215, 0.283, 0.316),
    "Oracle1": (0.223, 0.289, 0.321),
    "Oracle2": (0.517, 0.629, 0.647),
}
