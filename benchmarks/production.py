"""Build a generated production, as a load file and as one table. Then add ten files to it.

    python benchmarks/production.py SCRATCH [DOCUMENTS]

Its documents are invented sentences with words of Zipf's distribution, so it needs no data.
"""

import json
import random
import sys
from pathlib import Path

from commands import measure
from faker.providers.lorem.en_US import Provider

from sensicorpus.stages import STAGES

_WORDS = Provider.parts_of_speech


def document(number):
    chance = random.Random(number)

    def word(kind):
        return _WORDS[kind][int(len(_WORDS[kind]) ** chance.random()) - 1]

    def sentence():
        return (
            f"We {word('adverb')} {word('verb')} the {word('adjective')} {word('noun')} of the {word('noun')}, "
            f"and they will {word('verb')} a {word('adjective')} {word('noun')} in the {word('noun')}."
        )

    return " ".join(sentence() for _ in range(chance.randint(2, 8)))


def write(project, count):
    (project / "VOL1/TEXT").mkdir(parents=True, exist_ok=True)
    rows = [["BEGBATES", "BEGATTACH", "TEXTPATH", "Privileged"]]
    with (project / "rows.jsonl").open("w") as table:
        for number in range(count):
            bates, label, text = f"ABC{number:07}", number % 10 == 0, document(number)
            if not (path := project / f"VOL1/TEXT/{bates}.txt").exists():
                path.write_text(text)
            rows.append([bates, f"ABC{number - number % 3:07}", rf".\TEXT\{bates}.txt", "Yes" if label else "No"])
            table.write(json.dumps({"key": bates, "body": text, "Privileged": label}) + "\n")
    (project / "VOL1/VOL1.dat").write_text("".join("\x14".join(f"þ{cell}þ" for cell in row) + "\r\n" for row in rows))


def main(scratch, documents="20000"):
    project = Path(scratch, "production").resolve()
    measure("sensicorpus", "init", project)
    write(project, int(documents))
    ways = {"dat": ["VOL1/VOL1.dat"], "table": ["rows.jsonl", "--text-column", "body", "--id-column", "key"]}
    for name, options in ways.items():
        measure("sensicorpus", "add", name, "--types", "Privileged", "--documents", *options, folder=project)
        costs = {stage: measure("sensicorpus", stage, name, folder=project) for stage in STAGES if stage != "benchmark"}
        largest = max(costs, key=lambda stage: costs[stage].megabytes)
        seconds = sum(cost.seconds for cost in costs.values())
        print(f"{name}: {seconds:.0f} s; at most {costs[largest].megabytes:.0f} MB, in {largest}", flush=True)
        print(f"  {costs['filter'].output}", flush=True)
    write(project, int(documents) + 10)
    for name in ways:
        measure("sensicorpus", "download", name, folder=project)
        print(measure("sensicorpus", "extract", name, folder=project).output)


if __name__ == "__main__":
    main(*sys.argv[1:])
