import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensicorpus.core.trees import escape, leaves
from sensicorpus.release.withholding import Withholder
from sensicorpus.text.tokens import tokenize


@pytest.mark.parametrize(
    ("term", "text", "masked"),
    [
        ("Hollyhock", "of Holly-hock today", "of # today"),
        ("Hollyhock", "Hollyhock¹ and HOLLYHOCKS", "#¹ and #"),
        ("Hollyhock", "Hollyhock2019.xlsx ProjectHollyhock myhollyhockplan", "#2019.xlsx Project# my#plan"),
        ("Hollyhock", "H o l l y h o c k and H0llyh0ck", "# and #"),
        ("Ann", "Ann's annual planning, JoAnn, ann_lee", "#'s annual planning, Jo#, #_lee"),
        ("Soren", "Søren and Sorensen", "# and Sorensen"),
        ("Lukasz", "Łukasz", "#"),
        ("Strauß", "STRAUSS", "#"),
        ("Müller", "Mueller, Muller, Mu\u0308ller", "#, #, #"),
        ("Mueller", "Müller", "#"),
        ("Jo Smith", "jo.smith, JoSmith, Smith", "#, #, Smith"),
        ("4471", "4471 and 144712", "# and 144712"),
        ("王伟", "我见王伟了", "我见#了"),
    ],
)
def test_a_term_is_masked_in_every_form_that_a_reader_would_know(term, text, masked):
    assert Withholder([term], {}).mask(text) == masked.replace("#", "[WITHHELD]")


def test_the_rest_of_a_term_goes_where_a_name_in_it_is_masked_already():
    masked = Withholder(["Bright Hanna Tools"], {}).mask(
        "Ask Bright [PERSON] Tools now.", "Ask Bright Hanna Tools now."
    )
    assert masked == "Ask [WITHHELD] [PERSON] [WITHHELD] now."


@given(st.lists(st.sampled_from(["Holly", "hock", "-", " ", " ", "(", "'s", "a", ".", "é", "Hollyhock"]), min_size=1))
def test_text_tokens_and_tree_stay_one_sentence(pieces):
    text = " ".join(("We " + "".join(pieces)).split())
    tokens = tokenize(text)
    tree = f"(S {' '.join(f'(NP (X {escape(token)}))' for token in tokens)})"
    rows = pa.Table.from_pylist([{"sentence_id": "", "text": text, "tokens": tokens, "tree": tree}])
    (row,) = Withholder(["Hollyhock"], {}).apply(rows).to_pylist()
    assert leaves(row["tree"]) == row["tokens"] and "".join(row["tokens"]) == row["text"].replace(" ", "")
    assert "Hollyhock" not in row["text"]
