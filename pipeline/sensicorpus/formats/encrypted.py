"""Office files and S/MIME messages that are encrypted, which hides even what kind of file they are."""

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable

# The identifier of PKCS #7's "enveloped data".
_ENVELOPE = bytes.fromhex("06092a864886f70d010703")


def _recognises(sample: Sample) -> bool:
    return "EncryptedPackage" in sample.entries or (sample.data[:1] == b"0" and _ENVELOPE in sample.data[:20])


def _read(data: bytes, options: ExtractOptions) -> Reading:
    raise Unreadable("password")


FORMAT = Format("encrypted", _read, _recognises)
