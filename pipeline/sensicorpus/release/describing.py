"""The files with which a release describes itself: card, datasheet, Croissant, citation and manifest."""

import io
import re
from pathlib import Path
from typing import Any

import jinja2
from ruamel.yaml import YAML

from sensicorpus.annotation import agreement
from sensicorpus.release.croissant import COLUMNS, croissant
from sensicorpus.release.licences import find_licence
from sensicorpus.release.manifest import FORMAT_VERSION, MANIFEST, file_names, set_path
from sensicorpus.release.support import CELLS
from sensicorpus.support.files import file_hash, write_json, write_text
from sensicorpus.support.version import VERSION

_THESIS = {
    "type": "thesis",
    "title": "Sensitive Information Detection: Recursive Neural Networks for Encoding Context",
    "authors": [{"given-names": "Jan", "family-names": "Neerbek"}],
    "institution": {"name": "Aarhus University"},
    "year": 2020,
}


def describe_release(
    folder: Path,
    about: dict[str, Any],
    params: dict[str, Any],
    build: dict[str, Any],
    sets: list[dict[str, Any]],
    papers: list[dict[str, Any]],
) -> None:
    manifest = {"format_version": FORMAT_VERSION, "sensicorpus": VERSION, "about": about, "params": params}
    manifest |= {"build": build, "sets": sets}
    title = about["title"] or about["name"]
    description = about["description"] or "Sentences labelled as sensitive or not, with parse trees."
    configs: dict[str, list[dict[str, Any]]] = {}
    for entry in sets:
        if entry["rows"]:  # loaders refuse a split with no rows
            path = set_path(entry["type"], entry["labels"], entry["split"])
            configs.setdefault(f"{entry['type']}-{entry['labels']}", []).append(entry | {"path": path})
    references = [_THESIS, *papers]

    context = manifest | {"title": title, "description": description, "configs": configs, "references": references}
    header = _yaml(_card_header(title, about["licence"], configs))
    write_text(folder / "README.md", f"---\n{header}---\n\n{_render('card.md.jinja', context)}")
    write_text(folder / "DATASHEET.md", _render("datasheet.md.jinja", context))
    write_text(folder / "CITATION.cff", _yaml(_citation(title, about, references)))
    hashes = {name: file_hash(folder / name) for name in file_names(folder)}
    write_json(folder / "croissant.json", croissant(title, description, about, configs, hashes))
    hashes["croissant.json"] = file_hash(folder / "croissant.json")
    files = {name: {"sha256": hashes[name], "bytes": (folder / name).stat().st_size} for name in sorted(hashes)}
    write_json(folder / MANIFEST, manifest | {"files": files})


def _card_header(title: str, licence: str, configs: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    return {
        "pretty_name": title,
        "license": find_licence(licence).spdx.lower() or ("other" if licence else "unknown"),
        "language": ["en"],
        "task_categories": ["text-classification"],
        "configs": [
            {"config_name": name, "data_files": [{"split": entry["split"], "path": entry["path"]} for entry in entries]}
            for name, entries in configs.items()
        ],
    }


def _citation(title: str, about: dict[str, Any], references: list[dict[str, Any]]) -> dict[str, Any]:
    citation = {
        "cff-version": "1.2.0",
        "message": "If you use this corpus, please cite it and the works under references.",
        "type": "dataset",
        "title": title,
        "authors": [{"name": name} for name in about["authors"] or ["anonymous"]],
        "abstract": f"{about['description']} {about['credit']}".strip(),
        "license": find_licence(about["licence"]).spdx,
        "url": about["url"],
        "version": about["version"],
        "references": references,
    }
    return {key: value for key, value in citation.items() if value}


def _yaml(content: dict[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.version, yaml.width = (1, 1), 4096  # 1.1 quotes words such as "no", which older readers take for false
    yaml.dump(content, text)
    return text.getvalue().partition("---\n")[2]


def _as_text(value: object) -> str:
    """Users' words on one line, with nothing that Markdown would take for markup."""
    return re.sub(r"([\\`*<>\[\]|])", r"\\\1", " ".join(str(value).split()))


def _render(template: str, context: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"text": _as_text, "count": "{:,}".format, "figure": agreement.describe}
    return environment.get_template(template).render(
        context, figure_names=agreement.NAMES, columns=COLUMNS, support_cells=CELLS
    )
