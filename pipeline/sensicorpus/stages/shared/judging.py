"""The filter stage's verdicts on one batch of sentences. Workers run it, so it imports little."""

import pyarrow as pa

from sensicorpus.text.quality import junk_reasons, word_count
from sensicorpus.text.reasons import OTHER_LANGUAGE


def judge_sentences(min_words: int, max_words: int, batch: pa.Table) -> list[str]:
    """Why each sentence is dropped, or "" to keep it. It is judged as it was written, so masking changes nothing."""
    texts, shown, originals, tokens, roles = batch.to_pydict().values()
    reasons = junk_reasons(originals, roles)
    for index, (text, with_names) in enumerate(zip(texts, shown, strict=True)):
        # A masked name is one token, however many words it has.
        words = word_count(tokens[index]) + with_names.count(" ") - text.count(" ")
        if not min_words <= words <= max_words and reasons[index] != OTHER_LANGUAGE:
            reasons[index] = "too_short" if words < min_words else "too_long"
    return reasons
