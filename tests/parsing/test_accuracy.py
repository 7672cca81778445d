"""A floor under the parser's F1. The trees are model-labelled, by the Penn Treebank's conventions."""

import re

from sensicorpus.parsing import Parser
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings

# Words have no tags here, since only punctuation's are scored.
TREES = """
(S (NP The auditor) (VP found (NP (NP two errors) (PP in (NP the accounts)))) .)
(S (NP We) (VP should not (VP publish (NP the study) (SBAR until (S (NP the lawyers) (VP have (VP seen (NP it))))))) .)
(S (NP She) (VP said (SBAR that (S (NP the valve) (VP had (VP failed (PP during (NP the night))))))) .)
(S (PP After (NP the meeting)) , (NP he) (VP deleted (NP every copy)) .)
(S (NP (NP The man) (SBAR (WHNP who) (S (VP signed (NP the lease))))) (VP has (VP left (NP the country))) .)
(S (S (NP Prices) (VP rose)) , but (S (NP our profits) (VP fell (ADVP sharply))) .)
(SQ Did (NP you) (VP send (NP the figures) (PP to (NP the bank))) ?)
(SBARQ (WHADVP Why) (SQ was (NP the report) (VP changed)) ?)
(S (NP They) (VP want (S (VP to (VP settle (NP the case) (PP before (NP Friday)))))) .)
(S (NP Her doctor) (VP is (ADJP very worried (PP about (NP the results)))) .)
(S (SBAR If (S (NP the press) (VP calls))) , (NP you) (VP must (VP say (NP nothing))) .)
(S (NP The board) (VP (VP read (NP the memo)) and (VP approved (NP the payment))) .)
(S (NP Nobody) (VP knows (SBAR (WHADVP where) (S (NP the money) (VP went)))) .)
(S (NP (NP The cost) (PP of (NP the repairs))) (VP was (VP hidden (PP from (NP the buyers)))) .)
(S (NP I) (VP asked (NP him) (S (VP to (VP keep (S (NP it) (ADJP quiet)))))) .)
(S (NP There) (VP is (NP (NP no record) (PP of (NP that call)))) .)
(S (NP He) (VP resigned (SBAR because (S (NP the tests) (VP were (VP faked))))) .)
(S (NP Our agent) (VP gave (NP the inspector) (NP a large gift)) .)
(S (S (VP Shredding (NP the files))) (VP would (VP be (NP a serious mistake))) .)
(S (NP The company) (VP paid (NP the fine) (PP without (S (VP admitting (NP any fault))))) .)
"""


def test_the_compact_parser_scores_an_f1_of_at_least_90():
    tagged = re.sub(r"(?<= )[^ ()]+", lambda word: f"({'X' if word[0].isalpha() else '.'} {word[0]})", TREES)
    gold = list(read_bracketings(tagged))
    assert len(gold) == 20
    assert bracket_f1(gold, Parser.load("compact").parse(tree.words for tree in gold)) >= 90
