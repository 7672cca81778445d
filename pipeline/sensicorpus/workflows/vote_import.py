"""Take in votes from a spreadsheet or another tool."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sensicorpus.annotation import importing, sheets
from sensicorpus.annotation.folder import AnnotationFolder, annotator_id
from sensicorpus.annotation.votes import Vote
from sensicorpus.core import tables
from sensicorpus.core.ids import type_key
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import Ballots, Standing
from sensicorpus.support.decoding import decode
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.workflows.authors_files import from_vote_shares
from sensicorpus.workflows.pinning import pin_splits


def import_votes(
    corpus: Corpus, path: Path, annotator: str | None, type: str | None, unmarked: str | None
) -> Counter[str]:
    """Add a file's votes to their annotators' files, once all of it has been read. Returns how many each gained."""
    annotation, ballots = AnnotationFolder(corpus.annotation), Ballots(corpus)
    read = _read_any(corpus, ballots, path, annotator, type, unmarked)
    decisions = path.suffix.lower() in (".csv", ".tsv", ".xlsx") and sheets.answer_column(path) == sheets.DECISION
    known = set(map(type_key, corpus.types()))
    if unknown := {vote.type for votes in read.values() for vote in votes if vote.key[0] not in known}:
        raise SensicorpusError(f"'{corpus.name}' has no type {listing(sorted(unknown))}: {listing(corpus.types())}.")
    if not any(read.values()):
        raise SensicorpusError(f"{path.name} holds no votes.")
    ballots.find(vote.reference for votes in read.values() for vote in votes)  # in one search
    new = {}
    for name, votes in ((annotator_id(name), votes) for name, votes in read.items()):
        earlier = ballots.decisions() if decisions else ballots.votes_of(name)
        new[name] = _changes([replace(vote, by=name) for vote in ballots.anchored(votes)], earlier)
    pin_splits(corpus)
    for name, votes in new.items():
        ballots.record(annotation.decisions if decisions else annotation.vote_file(name), votes)
    return Counter({name: len(votes) for name, votes in new.items()})


def _changes(votes: list[Vote], earlier: Standing) -> list[Vote]:
    def is_there(vote: Vote) -> bool:
        own = (old for old in earlier.get(vote.key, ()) if old.by in ("", vote.by))
        return any(old.answer == vote.answer and vote.spans in ((), old.spans) for old in own)

    return [vote for vote in {vote.key: vote for vote in votes}.values() if not is_there(vote)]


def _read_any(
    corpus: Corpus, ballots: Ballots, path: Path, annotator: str | None, type: str | None, unmarked: str | None
) -> importing.ByAnnotator:
    def name() -> str:
        if not annotator:
            raise SensicorpusError(f"Say whose votes {path.name} holds, with --user NAME.")
        return annotator

    if path.is_dir() or path.suffix.lower() == ".zip" or "manual_fraction" in path.name:
        return from_vote_shares(path, type)
    type_of = _type_finder(corpus, type)
    if path.suffix.lower() != ".json":
        return {name(): sheets.read_returned(path, corpus.types(), type_of, ballots.find)}
    try:
        if not isinstance(content := json.loads(decode(path.read_bytes())), list):
            return {name(): importing.from_save_file(content, type_of, unmarked)}
        by_user = importing.from_label_studio(content, type_of)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SensicorpusError(f"{path.name} is not a Label Studio JSON export or a save file: {problem}.") from error
    return _label_studio_annotators(by_user, annotator, ballots, path)


def _label_studio_annotators(
    by_user: importing.ByAnnotator, annotator: str | None, ballots: Ballots, path: Path
) -> importing.ByAnnotator:
    """Every Label Studio numbers its users from 1, so a number tells people apart only within one export."""
    if annotator:
        return {annotator if len(by_user) == 1 else f"{annotator}-{user}": votes for user, votes in by_user.items()}
    named = {f"label-studio-{user}": votes for user, votes in by_user.items()}
    if len(named) == 1 and ballots.votes_of(only := next(iter(named))):
        raise SensicorpusError(
            f"{only} has voted already, and {path.name} may come from another person's Label Studio. Say whose votes "
            f"it holds with --user NAME, or with --user {only} if they are the same person's."
        )
    return named


def _type_finder(corpus: Corpus, chosen: str | None) -> importing.TypeOf:
    labels, types = corpus.frame(tables.LABELS), corpus.types()
    positive = labels[labels["label"] == 1].drop_duplicates("doc_id", keep=False)
    only_type = dict(zip(positive["doc_id"], positive["type"], strict=True))

    def type_of(doc_id: str) -> str:
        found = chosen or (types[0] if len(types) == 1 else only_type.get(corpus.source.mend_id(doc_id) or doc_id))
        if not found:
            raise SensicorpusError(
                f"The type of the votes on {doc_id or 'these tasks'} is not clear. Give it with --type."
            )
        return found

    return type_of
