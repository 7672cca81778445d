"""The tokenizer and weights of all-MiniLM-L6-v2, from the model hub or from a folder, checked by hash."""

from pathlib import Path

import huggingface_hub
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sensicorpus.nn.bert import Embeddings
from sensicorpus.nn.weights import Weights
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import file_hash

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
SHA256 = {
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
}


def minilm_file(name: str, folder: Path | None = None) -> Path:
    """The path of a verified file. The hub is asked only if no folder is named and its cache lacks the file."""
    advice = f"Without the model hub, put {' and '.join(SHA256)} in a folder and name it as `parse.embeddings`."
    path = folder / name if folder else hub_file(MINILM, name, MINILM_REVISION, advice)
    if not path.is_file():
        raise SensicorpusError(f"{folder} has no {name}. It must hold {' and '.join(SHA256)} of {MINILM}.")
    if (found := file_hash(path)) != SHA256[name]:
        raise SensicorpusError(f"{path} is not the {name} of {MINILM}: its SHA-256 is {found}, not {SHA256[name]}.")
    return path


def minilm_tokenizer(folder: Path | None = None) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(minilm_file("tokenizer.json", folder)))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def minilm_weights(folder: Path | None = None) -> Weights:
    return load_file(minilm_file("model.safetensors", folder))


def minilm_embeddings(folder: Path | None = None) -> Embeddings:
    return Embeddings.of(minilm_weights(folder))


def hub_file(model: str, name: str, revision: str = "main", advice: str = "") -> Path:
    """A mirror may serve only `main`, so that is asked for next. A caller that names a revision checks the hash."""
    for asked in dict.fromkeys([revision, "main"]):
        if isinstance(cached := huggingface_hub.try_to_load_from_cache(model, name, revision=asked), str):
            return Path(cached)
        try:
            return Path(huggingface_hub.hf_hub_download(model, name, revision=asked))
        except Exception as error:  # the hub's client raises other classes in each of its major versions
            failure = error
    raise SensicorpusError(f"Could not download {name} of {model} ({failure}). {advice}".strip()) from failure
