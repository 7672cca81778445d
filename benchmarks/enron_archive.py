"""The Enron source beside `bzip2 -dc | tar -t`, on a generated archive and qrels with the real ones' counts.

    python benchmarks/enron_archive.py DATA SCRATCH [MEAN_BYTES]

The real members average 5,800 bytes. Smaller ones are harder on us, since headers then weigh more than decompression.
"""

import gzip
import io
import random
import shutil
import sys
import tarfile
from pathlib import Path

from commands import measure

from sensicorpus.sources import enron
from sensicorpus.support.files import file_hash

MEMBERS = 685_592


def generate(data: Path, raw: Path, mean_bytes: int) -> None:
    text = b"".join(path.read_bytes() for path in sorted((data / "enron-berkeley/documents").iterdir()))
    chance = random.Random(0)
    ids = [f"3.{number}.{chance.randbytes(16).hex().upper()}A" for number in range(MEMBERS)]
    raw.mkdir(parents=True)
    with tarfile.open(raw / enron.ARCHIVE.name, "w:bz2", format=tarfile.GNU_FORMAT) as archive:
        for number, doc_id in enumerate(ids):
            start = chance.randrange(len(text))
            content = text[start : start + int(chance.expovariate(1 / mean_bytes))]
            member = tarfile.TarInfo(
                f"edrm-enron-v2_c{number // 5000}_xml.zip/text_{number // 1000 % 5:03}/{doc_id}.txt"
            )
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    with gzip.open(raw / enron.QRELS.name, "wt", compresslevel=1) as qrels:
        for topic, relevant in enron.PUBLISHED_RELEVANT.items():
            judged = {doc_id: int(n < relevant) for n, doc_id in enumerate(chance.sample(ids, enron.PUBLISHED_JUDGED))}
            qrels.writelines(f"{topic}:{doc_id} 10000 {judged.get(doc_id, -1)}\n" for doc_id in ids)


def main(data: str, scratch: str, mean_bytes: str = "1000") -> None:
    project = Path(scratch)
    raw = project / "raw/enron"
    if not raw.exists():
        generate(Path(data), raw, int(mean_bytes))
    shutil.rmtree(project / "processed", ignore_errors=True)
    hashes = {remote.name: file_hash(raw / remote.name) for remote in (enron.ARCHIVE, enron.QRELS)}
    corpus = {"source": "enron", "parse": {"model": "compact"}, "download": {"sha256": hashes}}
    (project / "params.yaml").write_text(str({"build": ["enron"], "corpora": {"enron": corpus}}))
    peer = measure("sh", "-c", 'bzip2 -dc "$0" | tar -t | wc -l', raw / enron.ARCHIVE.name)
    ours = measure("sensicorpus", "download", "enron", folder=project)
    print(f"bzip2 | tar  {peer}  {peer.output} members\nsensicorpus  {ours}  {ours.output}")
    print(f"ratio {ours.seconds / peer.seconds:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
