"""Convert a checkpoint at the fastest precision whose trees agree with benepar's own."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sensicorpus.errors import SensicorpusError
from sensicorpus.files import write_json
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.parsing.checkpoints.calibrate import CalibratedGraph, ProbeGraph, average_probes
from sensicorpus.parsing.checkpoints.network import benepar_graph
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.engine import Parser, model_inputs
from sensicorpus.parsing.graph import Graph
from sensicorpus.parsing.int16 import IS_FAST_HERE
from sensicorpus.parsing.models import DESCRIPTION, GRAPH, TOKENIZER
from sensicorpus.parsing.pieces import Int16Graph
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.subwords import MAX_SUBWORDS
from sensicorpus.progress import bar

MIN_AGREEMENT = 99.0
# The agreement that each needs, fastest first. int8 changes more brackets in real mail than in these sentences.
PRECISIONS = {"int8": 99.5, **({"int16": MIN_AGREEMENT} if IS_FAST_HERE else {}), "float32": MIN_AGREEMENT}
CHECKED_SENTENCES = 300
_JOINTS: list[list[str]] = [[], [], [","], [";"], [",", "and"], ["that"]]


def convert(checkpoint: Path, folder: Path) -> None:
    """Write a model folder. Its description records the precision, and the agreement of each that was tried."""
    reference = Reference(checkpoint)
    if reference.parser.pretrained_model is None:
        raise SensicorpusError(f"{checkpoint} reads characters. The engine runs checkpoints on a pretrained model.")
    folder.mkdir()
    description = _describe(reference, folder)
    weights = {name: weight.numpy() for name, weight in reference.parser.state_dict().items()}
    config = reference.parser.pretrained_model.config
    plain, sentences = _sentences()

    probed = ProbeGraph()
    benepar_graph(probed, weights, config)
    probed.save(folder / GRAPH, probed.probes, weights_apart=True)
    session, inputs = open_session(folder / GRAPH), model_inputs(folder, description, None)
    channels = average_probes([session.run(None, inputs(tokens)) for tokens in plain[::2]])
    del session

    batches = [sentences[at : at + 50] for at in range(0, len(sentences), 50)]
    trees = [tree for batch in bar(batches, label="run benepar", unit="batches") for tree in reference.parse(batch)]
    wanted = list(read_bracketings(" ".join(trees)))
    graphs: dict[str, Callable[[], Graph]]
    graphs = {"int8": partial(CalibratedGraph, channels), "int16": Int16Graph, "float32": Graph}
    agreement = {}
    for precision, needed in bar(PRECISIONS.items(), label="check precisions", unit="precisions"):
        graph = graphs[precision]()
        graph.save(folder / GRAPH, benepar_graph(graph, weights, config), weights_apart=True)
        write_json(folder / DESCRIPTION, {"precision": precision} | description)
        agreement[precision] = bracket_f1(wanted, Parser(folder).parse(sentences))
        if agreement[precision] >= needed:
            write_json(folder / DESCRIPTION, {"precision": precision, "agreement": agreement} | description)
            return
    raise SensicorpusError(
        f"Even in float32 the engine agrees with benepar to only {agreement['float32']:.1f} F1 on this checkpoint, "
        f"and {MIN_AGREEMENT:.0f} is needed. Set `parse.model` to compact, and please report this."
    )


def _sentences() -> tuple[list[list[str]], list[list[str]]]:
    """Plain sentences, and those with run-ons of their fragments: it is on untidy text that precisions differ."""
    lines = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
    plain, chance = [line.split() for line in lines], random.Random(0)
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
