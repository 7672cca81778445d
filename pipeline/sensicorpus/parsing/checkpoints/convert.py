"""Convert a checkpoint at the fastest precision whose trees agree with benepar's own."""

import random
from itertools import pairwise
from pathlib import Path

from safetensors.numpy import save_file

from sensicorpus.nn.calibration import calibrated, plain_sentences
from sensicorpus.nn.subwords import MAX_SUBWORDS
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.checkpoints.weights import read_network
from sensicorpus.parsing.engine import Engine
from sensicorpus.parsing.models import DESCRIPTION, TOKENIZER, WEIGHTS
from sensicorpus.parsing.networks.benepar import Benepar
from sensicorpus.parsing.networks.loading import benepar_subwords
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import write_json
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import batched

MIN_AGREEMENT = 99.0
PRECISIONS = ("int8", "int16", "float32")  # fastest first
# A longer sentence has more close calls for rounding to tip, so sentences are judged apart up to each of these lengths.
LENGTHS = (16, 32, MAX_SUBWORDS)
# In int8, real mail that is short or long changes twice as many brackets as the sentences of this check.
INT8_AGREEMENT = {16: 99.5, MAX_SUBWORDS: 99.5}
CHECKED_SENTENCES = 300
SUBWORDS_AT_ONCE = 200  # in benepar, whose memory is the peak of a conversion
_JOINTS: list[list[str]] = [[], [], [","], [";"], [",", "and"], ["that"]]


def convert(checkpoint: Path, folder: Path) -> None:
    """Write a model folder. Its description records the choice, and the agreement of each precision that was tried."""
    reference = Reference(checkpoint)
    if reference.parser.pretrained_model is None:
        raise SensicorpusError(f"{checkpoint} reads characters. The engine runs checkpoints on a pretrained model.")
    weights, config = read_network(reference)
    folder.mkdir()
    description = _describe(reference, folder) | {"config": config}
    plain, sentences = _sentences()
    inputs = batched(map(benepar_subwords(folder, description), plain), 25)
    weights = calibrated(weights, lambda layers: list(map(Benepar(layers, config), inputs)))
    save_file(weights, folder / WEIGHTS)

    batches = [sentences[at : at + 50] for at in range(0, len(sentences), 50)]
    wanted = [
        tree
        for batch in bar(batches, label="run benepar", unit="batches")
        for tree in reference.parse(batch, SUBWORDS_AT_ONCE)
    ]
    del reference, weights
    agreement: dict[str, dict[int, float]] = {}
    int8_up_to = 0
    for precision in bar(PRECISIONS, label="check precisions", unit="precisions"):
        choice = {"precision": precision, "int8_up_to": int8_up_to}
        write_json(folder / DESCRIPTION, choice | description)
        agreement[precision] = by_length = _agreement(sentences, wanted, Engine(folder).parse(sentences), int8_up_to)
        needed = INT8_AGREEMENT if precision == "int8" else {}
        missed = [length for length, f1 in by_length.items() if f1 < needed.get(length, MIN_AGREEMENT)]
        if not missed:
            write_json(folder / DESCRIPTION, choice | {"agreement": agreement} | description)
            return
        if precision == "int8":
            int8_up_to = max((length for length in by_length if length < missed[0]), default=0)
    raise SensicorpusError(
        f"Even in float32 the engine agrees with benepar to only {min(agreement['float32'].values()):.1f} F1 on this "
        f"checkpoint, and {MIN_AGREEMENT:.0f} is needed. Set `parse.model` to compact, and please report this."
    )


def _agreement(sentences: list[list[str]], wanted: list[str], trees: list[str], settled: int) -> dict[int, float]:
    """F1 for each of LENGTHS that is not yet `settled`, on the sentences since the length before."""
    by_length = {}
    for shorter, length in pairwise([0, *LENGTHS]):
        places = [at for at, tokens in enumerate(sentences) if settled <= shorter < len(tokens) <= length]
        if places:
            gold = read_bracketings(" ".join(wanted[at] for at in places))
            by_length[length] = bracket_f1(gold, [trees[at] for at in places])
    return by_length


def _sentences() -> tuple[list[list[str]], list[list[str]]]:
    """Plain sentences, and those with run-ons of their fragments: it is on untidy text that precisions differ."""
    plain, chance = [line.split() for line in plain_sentences()], random.Random(0)
    run_ons = []
    for _ in range(CHECKED_SENTENCES - len(plain)):
        *first, last = chance.sample(plain, chance.choice((2, 2, 2, 3, 3, 4, 8)))
        fragments = [tokens[chance.randrange(len(tokens) // 2) : -1] + chance.choice(_JOINTS) for tokens in first]
        run_ons.append([token for tokens in [*fragments, last] for token in tokens])
    return plain, sorted(plain + run_ons, key=len)


def _describe(reference: Reference, folder: Path) -> dict:
    """Save the tokenizer, and return what else the engine must know."""
    parser = reference.parser
    tokenizer = parser.retokenizer.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / TOKENIZER))
    labels, tags = parser.decoder.label_from_index, parser.tag_from_index or {0: "UNK"}
    return {
        "family": "benepar",
        "labels": [labels[number] for number in range(1, max(labels) + 1)],  # 0 is the empty label, which has no score
        "tags": [tags.get(number, "UNK") for number in range(max(tags) + 1)],
        "force_root": parser.decoder.force_root_constituent,
        "shift": int(parser.retokenizer.is_t5),
        "max_words": len(parser.add_timing.timing_table) - 2 if parser.add_timing else MAX_SUBWORDS,
    }
