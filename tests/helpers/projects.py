"""Make and build small projects, and run commands as a user would."""

import random

from click.testing import CliRunner
from ruamel.yaml import YAML

from sensicorpus.cli.main import main
from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.runner import run_stage
from sensicorpus.support.files import file_hash
from sensicorpus.workflows.scaffold import create_project


def new_project(root):
    create_project(root)
    set_params(root, workers=1)
    return root


def set_params(root, corpus=None, **values):
    yaml = YAML(typ="safe")
    params = yaml.load(root / "params.yaml")
    (params["corpora"].setdefault(corpus, {}) if corpus else params).update(values)
    yaml.dump(params, root / "params.yaml")


def build(root, name, first="download", last="report"):
    corpus, stages = Corpus.open(name, root), list(STAGES)
    for stage in stages[stages.index(first) : stages.index(last) + 1]:
        run_stage(stage, corpus)
    return corpus


def run(*arguments, status=0, input=None):
    """A command's output. An exception that nothing foresaw fails the test."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], input=input, catch_exceptions=False)
    assert result.exit_code == status and "A fault in sensicorpus" not in result.output, result.output
    return result.output


def prose(seed, count=4):
    """Distinct sentences that every filter keeps."""
    chance = random.Random(seed)
    people = ["The auditor", "Our buyer", "A neighbour", "The driver", "Her cousin", "That baker", "My tutor"]
    verbs = ["painted", "counted", "borrowed", "repaired", "weighed", "ordered", "polished", "carried"]
    kinds = ["green", "heavy", "broken", "narrow", "wooden", "famous", "spare", "quiet", "cheap"]
    things = ["ladders", "barrels", "lanterns", "benches", "violins", "baskets", "engines", "carpets"]
    places = ["harbour", "station", "orchard", "library", "market", "bridge", "chapel", "mill", "school"]
    pattern = "{} {} the {} {} near the {} {}."
    return [pattern.format(*map(chance.choice, (people, verbs, kinds, things, kinds, places))) for _ in range(count)]


def add_folder(root, documents, labels, name="own"):
    """Add a corpus of `documents`, from file name to text or bytes, with `labels` as its CSV."""
    for file, content in documents.items():
        path = root / "data" / name / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    (root / "data" / f"{name}.csv").write_text(labels)
    return run("add", name, "--documents", root / "data" / name, "--labels", root / "data" / f"{name}.csv")


def plain_documents(count=12):
    """Documents that share nothing, half of them labelled SECRET."""
    documents = {f"memo{number:02}.txt": " ".join(prose(number)) for number in range(count)}
    return documents, "document,SECRET\n" + "".join(f"{name},{n % 2}\n" for n, name in enumerate(documents))


def hashes(folder, pattern="*"):
    return {str(path.relative_to(folder)): file_hash(path) for path in folder.rglob(pattern) if path.is_file()}
