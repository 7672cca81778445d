"""The Text Anonymization Benchmark: judgments of the European Court of Human Rights, with marked spans."""

import json
from collections.abc import Iterator
from typing import Any

from sensicorpus.core.splits import SPLITS
from sensicorpus.labelling.marks import READ, Mark
from sensicorpus.sources.base import Job, Source, SourceFile, paper
from sensicorpus.support.downloads import Remote, starts_with
from sensicorpus.support.errors import SensicorpusError

URL = "https://raw.githubusercontent.com/NorskRegnesentral/text-anonymization-benchmark/c5246a2cbc26fb2e90af79683746ab9a23b22820/"
NAMES = {split: f"echr_{split}.json" for split in SPLITS}
DEFINITIONS = {
    "BELIEF": "A person's religious or philosophical beliefs.",
    "ETHNIC": "A person's racial or ethnic origin.",
    "HEALTH": "A person's health, or their genetic or biometric data.",
    "POLITICS": "A person's political opinions, or their membership of a trade union.",
    "SEX": "A person's sexual orientation or sex life.",
}


def files(job: Job) -> Iterator[SourceFile]:
    remotes = [Remote(name, [URL + name], check=starts_with(b"[", "a JSON list")) for name in NAMES.values()]
    paths = job.downloader().require_all(remotes)
    for split, name in NAMES.items():
        try:
            yield from (_file(case, split) for case in json.loads(paths[name].read_bytes()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise SensicorpusError(
                f"{paths[name]} is damaged ({error!r}). Move it away to download a new copy."
            ) from error


def _file(case: dict[str, Any], split: str) -> SourceFile:
    doc_id, marks = case["doc_id"], []
    for annotator, annotation in case["annotations"].items():
        marks.append(Mark(doc_id, 0, 0, READ, annotator))
        for mention in annotation["entity_mentions"]:
            if (type := mention["confidential_status"]) in DEFINITIONS:
                marks.append(Mark(doc_id, mention["start_offset"], mention["end_offset"], type, annotator))
    return SourceFile(doc_id, content=case["text"].encode(), format="text", split=split, marks=marks)


SOURCE = Source(
    "tab",
    files,
    title="Confidential sentences in the Text Anonymization Benchmark",
    description="Judgments of the European Court of Human Rights, in the benchmark's own splits.",
    credit="The Text Anonymization Benchmark, by Ildikó Pilán and colleagues.",
    terms="MIT",
    licence="MIT",
    labelled_by="The benchmark's annotators marked each mention of a confidential detail.",
    definitions=DEFINITIONS,
    references=[
        paper(
            "The Text Anonymization Benchmark (TAB): "
            "A Dedicated Corpus and Evaluation Framework for Text Anonymization",
            2022,
            *(
                "Ildikó Pilán",
                "Pierre Lison",
                "Lilja Øvrelid",
                "Anthi Papadopoulou",
                "David Sánchez",
                "Montserrat Batet",
            ),
        )
        | {"type": "article"}
    ],
    # Its annotators marked names and mentions, not sentences, so one who saw a detail is enough.
    defaults={"segment": {"keep_names": True}, "golden": {"rule": "any"}},
    permanent_ids=True,
    public_ids=True,
)
