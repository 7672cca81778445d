from sensicorpus.annotation.refinding import Place, Reference, find_again
from sensicorpus.annotation.votes import Vote, agreed_label, standing_votes
from sensicorpus.core.ids import text_id


def place(original, shown=None, released=None):
    return Place(text_id(released or shown or original), shown or original, original)


def test_a_vote_of_the_first_format_is_found_by_its_text_whatever_is_masked_now():
    voted = "Ring Ida on [PHONE] at 4 Elm Road."
    places = [
        place("Ring Ida on Monday at 4 Elm Road."),
        place("Ring Ida on 555-0100 at 4 Elm Road.", "Ring Ida on [NUMBER] at [ADDRESS]."),
    ]
    reference = Reference(text_id(voted), text=voted)
    assert find_again([reference], places)[reference] == places[1:]


def test_a_vote_stays_with_its_own_sentence_when_two_that_were_one_come_apart():
    places = [place("Bo is ill.", released="[PERSON] is ill."), place("Ida is ill.")]
    reference = Reference(text_id("[PERSON] is ill."), text_id("Ida is ill."))
    assert find_again([reference], places)[reference][0] == places[1]


def test_opposite_votes_on_sentences_that_become_one_cancel_until_the_annotator_votes_again():
    votes = [Vote("T", "a", "sensitive", "A"), Vote("T", "b", "not_sensitive", "B")]
    today = {vote.reference: "c" for vote in votes}
    assert agreed_label(standing_votes(votes, today)["t", "c"]) is None
    again = Vote("T", "c", "sensitive", "C", by="ida", at="2027")
    assert agreed_label(standing_votes([*votes, again], today)["t", "c"]) == 1
