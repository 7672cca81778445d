"""The typed contents of params.yaml: shared defaults, and what each corpus overrides."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from sensicorpus.support.decoding import decode
from sensicorpus.support.errors import SensicorpusError, listing

Share = Annotated[float, Field(gt=0, lt=0.5)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_spelling(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        values = {}
        for key, value in given.items():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key).lower(), cls.model_fields, 1)
                hint = f"Did you mean '{close[0]}'?" if close else f"The keys are: {listing(cls.model_fields, 40)}."
                raise ValueError(f"unknown key '{key}'. {hint}")
            kind = cls.model_fields[key].annotation
            if isinstance(value, bool) and kind in (int, float):
                raise ValueError(f"'{key}' takes a number, not {str(value).lower()}")
            values[key] = value.lower() if isinstance(value, str) and _is_choice(kind) else value
        return values


def _is_choice(kind: Any) -> bool:
    return any(get_origin(option) is Literal for option in (kind, *get_args(kind)))


class Download(Section):
    mirror: str | None = None
    """A URL or a folder to try before all other locations."""
    allow_missing: bool = False
    """Build without the documents that cannot be downloaded. The release says so."""
    sha256: dict[str, Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]] = {}
    """By file name, a hash to accept in place of the expected one."""


class Extract(Section):
    pdf_engine: Literal["pdfium", "pdfminer"] = "pdfium"
    """What reads the text of PDFs."""
    ocr: bool = True
    """Read scans and pictures with Tesseract."""
    timeout_seconds: PositiveFloat = 120
    """The time for one document, and again for each page that needs OCR."""
    memory_mb: PositiveInt = 2048
    """The memory for one document."""
    max_file_mb: PositiveInt = 200
    """A larger file is dropped unread. A larger mailbox is read a message at a time."""
    max_pages: PositiveInt = 2000
    """A document with more pages is dropped unread."""


class Segment(Section):
    mask: bool = True
    """Mask personal data."""
    kinds: list[str] | None = None
    """Mask only these kinds of personal data, and not all."""
    keep_names: bool = False
    """Leave people's names in. Public records do so."""
    public_names: list[str] = []
    """The people whose names may stay, such as public figures."""


class Filter(Section):
    min_words: PositiveInt = 2
    """Sentences with fewer words are dropped. Of the rest, one under five words is kept only if it is a statement."""
    max_words: PositiveInt = 200
    """Sentences with more words are dropped. A word is a token with a letter or a digit."""
    keep_repeats: bool = False
    """Keep every copy of a sentence. It needs `split.by: sentence`."""

    @model_validator(mode="after")
    def _check_range(self) -> "Filter":
        if self.min_words > self.max_words:
            raise ValueError("min_words is above max_words")
        return self


class Parse(Section):
    model: str = "compact"
    """`compact`, `benepar_en3`, `benepar_en3_large` or a model's folder."""
    embeddings: Path | None = None
    """A folder with MiniLM's files, in place of the model hub."""


class Silver(Section):
    conflicts: Literal["exclude", "majority", "any"] = "exclude"
    """For a text under both labels: leave it out, go by most groups, or count it as sensitive."""
    exclusive: bool = False
    """Each document has one type, and negatives are drawn one for one from the other types."""


class Split(Section):
    by: Literal["group", "sentence"] = "group"
    """What is shared out. `sentence` leaks, as the thesis did."""
    dev: Share = 0.1
    """The share of sentences for dev."""
    test: Share = 0.1
    """The share of sentences for test."""


class Golden(Section):
    rule: Literal["majority", "unanimous", "any"] = "majority"
    """How votes are merged."""
    min_votes: PositiveInt = 2
    """The votes that a sentence needs. Spans and redactions need only one."""


class Export(Section):
    title: str | None = None
    """The release's title, in place of the source's."""
    description: str | None = None
    """What the release holds."""
    authors: list[str] = []
    """Its curators."""
    licence: str | None = None
    """Its licence, such as `CC BY 4.0`."""
    labelled_by: str | None = None
    """Who labelled the documents."""
    url: str | None = None
    """Its home page."""
    year: Annotated[int, Field(ge=1900, le=2999)] | None = None  # not a date, which DVC cannot read
    """The year of publication. `add` sets it."""
    version: Annotated[str, Field(pattern=r"^\d+\.\d+\.\d+$")] | None = None
    """Its version, such as `1.2.0`. Otherwise the published releases are counted."""
    republish: bool | None = None
    """Whether `publish` may send it. It may, unless the corpus is made from redactions."""


class Benchmark(Section):
    enabled: bool = False
    """Score the detectors in each build. It needs the `[detectors]` extra."""
    parts: list[Literal["sentences", "documents", "ranking"]] = ["sentences", "documents", "ranking"]
    """What is scored."""
    types: list[str] | None = None
    """Only these types."""
    models: list[str] | None = None
    """Only these detectors."""
    folds: Annotated[int, Field(ge=3)] | None = None
    """Cross-validate by group, in place of the splits."""
    samples: PositiveInt = 1
    """Balanced samples of the documents to average over."""
    tune_for: Literal["accuracy", "f1", "f2"] | None = None
    """The measure that thresholds are set for: otherwise `f1`, or the thesis's `accuracy`."""
    class_weight: PositiveFloat | None = None
    """The networks' weight for sensitive rows: otherwise the square root of the odds against one."""
    glove: Path | None = None
    """A GloVe text file, for the networks."""


class Publish(Section):
    server: str = "https://dataverse.harvard.edu"
    """The Dataverse server."""
    collection: str | None = None
    """The collection on it."""
    contact: str | None = None
    """The dataset's contact address."""


class Shared(Section):
    """What may stand at the top of params.yaml, and again in any corpus."""

    preset: Literal["thesis"] | None = None
    """Follow the thesis's recipe, leaks and all."""
    seed: Annotated[int, Field(ge=0)] = 0
    """For negatives, splits, tasks, intervals and detectors."""
    workers: PositiveInt | None = None
    """How many cores to use, and not all."""
    scheduler: str | None = None
    """A Dask scheduler's address, to work on a cluster. It needs the `[cluster]` extra."""
    download: Download = Download()
    extract: Extract = Extract()
    segment: Segment = Segment()
    filter: Filter = Filter()
    parse: Parse = Parse()
    silver: Silver = Silver()
    split: Split = Split()
    golden: Golden = Golden()
    export: Export = Export()
    benchmark: Benchmark = Benchmark()
    publish: Publish = Publish()


class Params(Shared):
    """Everything that one corpus is built with."""

    source: str
    """Where the documents come from. `add` writes this and the next five."""
    documents: Path | None = None
    """A folder, a zip file, a load file or a table."""
    labels: Path | None = None
    """A file that labels the documents."""
    spans: Path | None = None
    """A file of marked spans."""
    redacted: Path | None = None
    """A folder of the documents' released copies."""
    types: list[str] | None = None
    """Only these types, in this order."""

    @model_validator(mode="after")
    def _check_combination(self) -> "Params":
        if self.filter.keep_repeats and self.split.by == "group":
            raise ValueError("filter.keep_repeats puts one text in several splits, so it needs split.by: sentence")
        return self

    def with_paths_from(self, root: Path) -> Self:
        """Paths in params.yaml start at the project, wherever the command is run."""
        params = _with_absolute_paths(self, root)
        model, mirror = root / Path(self.parse.model).expanduser(), self.download.mirror
        if model.is_dir():
            params = params.model_copy(update={"parse": params.parse.model_copy(update={"model": str(model)})})
        if mirror and "://" not in mirror:
            download = params.download.model_copy(update={"mirror": str(root / Path(mirror).expanduser())})
            params = params.model_copy(update={"download": download})
        return params

    def published(self) -> dict[str, Any]:
        """The params that shape a release, without any that are about this machine."""
        local = {
            "documents",
            "labels",
            "spans",
            "redacted",
            "columns",
            "workers",
            "scheduler",
            "benchmark",
            "publish",
            "download",
        }
        values = self.model_dump(mode="json", exclude=local | {name for name, value in self if isinstance(value, Path)})
        values["extract"] = self.extract.model_dump(exclude={"timeout_seconds", "memory_mb"})
        return values | {"parse": {"model": Path(self.parse.model).name}}


class SourceParams(Protocol):
    """What a source has to say about params."""

    @property
    def params(self) -> type[Params]: ...

    @property
    def defaults(self) -> dict[str, Any]: ...


class _File(Shared):
    build: list[str]
    corpora: dict[str, dict[str, Any]]


THESIS_PRESET: dict[str, Any] = {
    "extract": {"ocr": False, "pdf_engine": "pdfminer"},
    "segment": {"mask": False},
    "filter": {"min_words": 5, "keep_repeats": True},
    "silver": {"conflicts": "majority"},
    "split": {"by": "sentence"},
}


def read_yaml(path: Path, verbatim: bool = False) -> Any:
    """With `verbatim`, every value stays the text that was typed: an id such as 0012e5 is not a number."""
    try:
        return YAML(typ="base" if verbatim else "safe", pure=True).load(decode(path.read_bytes()))
    except (YAMLError, ValueError) as error:
        raise SensicorpusError(f"{path.name} is not valid YAML: {error}") from error


def read_params(path: Path, sources: Mapping[str, SourceParams]) -> dict[str, Params]:
    return resolve(read_yaml(path), sources)


def resolve(content: Any, sources: Mapping[str, SourceParams]) -> dict[str, Params]:
    """Each corpus's params. Later layers win: the shared defaults, the source's, the preset's, the corpus's own."""
    file = _validate(_File, content, ())
    if unknown := [name for name in file.build if name not in file.corpora]:
        raise SensicorpusError(
            f"params.yaml: build: lists {listing(unknown)}, but corpora: has {listing(file.corpora)}."
        )
    shared = file.model_dump(exclude={"build", "corpora"})
    resolved = {}
    for name, own in file.corpora.items():
        if not re.fullmatch(r"\w[\w-]*", name):
            raise SensicorpusError(f"'{name}' cannot name a corpus: use letters, digits, '-' and '_'.")
        own = own | {"source": str(own.get("source", "")).lower()}
        if not (source := sources.get(own["source"])):
            raise SensicorpusError(f"params.yaml: corpora.{name}.source must be one of: {listing(sources)}.")
        preset = THESIS_PRESET if own.get("preset", file.preset) else {}
        resolved[name] = _validate(source.params, _merge(shared, source.defaults, preset, own), ("corpora", name))
    return resolved


def override(section: Section, changes: dict[str, Any]) -> Any:
    """A section with values from the command line."""
    return _validate(type(section), section.model_dump() | changes, (type(section).__name__.lower(),))


def _with_absolute_paths(section: Any, root: Path) -> Any:
    paths = {name: root / value.expanduser() for name, value in section if isinstance(value, Path)}
    inner = {name: _with_absolute_paths(value, root) for name, value in section if isinstance(value, Section)}
    return section.model_copy(update=paths | inner)


def _merge(*layers: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            is_section = isinstance(merged.get(key), dict) and isinstance(value, dict | None)
            merged[key] = merged[key] | (value or {}) if is_section else value
    return merged


def _validate(model: Any, content: Any, where: tuple[str, ...]) -> Any:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            place = ".".join(map(str, (*where, *problem["loc"]))) or "top level"
            given = "" if isinstance(problem["input"], dict | None) else f" (got {problem['input']!r})"
            lines.append(f"params.yaml: {place}: {problem['msg'].removeprefix('Value error, ')}{given}")
        raise SensicorpusError("\n".join(lines)) from None
