"""Where documents and their labels come from, one module each."""

from sensicorpus.sources import enron, folder, monsanto, privacy_incidents, released, sample
from sensicorpus.sources.base import Source

SOURCES: dict[str, Source] = {
    "folder": folder.SOURCE,
    "sample": sample.SOURCE,
    "monsanto": monsanto.SOURCE,
    "enron": enron.SOURCE,
    "privacy-incidents": privacy_incidents.SOURCE,
    "released": released.SOURCE,
}
