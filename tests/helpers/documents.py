"""Small mails, archives and Office files for the tests."""

import io
import struct
import zipfile
from email.message import EmailMessage

from sensicorpus.formats.extraction import ExtractOptions, extract

PROSE = "Zoë’s café paid €5 – too much.\nThe second trial failed."
SENTENCES = ["Zoë’s café paid €5 – too much.", "The second trial failed."]


def read(name, data, **options):
    return extract(name, data, ExtractOptions(**options))


def mail(subject="Trial results", body=PROSE, **content):
    message = EmailMessage()
    message["From"], message["To"] = "ada@example.com", "bo@example.com"
    message["Date"], message["Subject"] = "Mon, 07 May 2001 09:15:00 -0700", subject
    message.set_content(body, **content)
    return message


def reasons(document):
    return [drop.reason for drop in document.drops]


def saved(file):
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def compound_file(tree):
    """An OLE file of small streams. `tree` maps names to bytes, or to another tree."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini, mini_table = [], bytearray(), []

    def add(name, node, kind):
        entry = {"name": name, "kind": kind, "next": free, "child": free, "start": end, "size": 0}
        entries.append(entry)
        if isinstance(node, dict):
            link, key = entry, "child"
            for child, value in node.items():
                link[key] = len(entries)
                link, key = add(child, value, 1 if isinstance(value, dict) else 2), "next"
        else:
            entry |= {"start": len(mini_table), "size": len(node)}
            mini_table.extend([*range(len(mini_table) + 1, len(mini_table) + (len(node) + 63) // 64), end])
            mini.extend(node + bytes(-len(node) % 64))
        return entry

    add("Root Entry", tree, 5).update(start=2, size=len(mini))
    mini += bytes(-len(mini) % 512)
    first_entry = 2 + len(mini) // 512
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, free,
                    e["next"], e["child"], e["start"], e["size"])
        for e in entries
    )  # fmt: skip
    directory += bytes(-len(directory) % 512)
    table = [
        0xFFFFFFFD,
        end,
        *range(3, first_entry),
        end,
        *range(first_entry + 1, first_entry + len(directory) // 512),
        end,
    ]
    header = struct.pack(
        "<8s16x5H10x8I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 1, first_entry, 0, 4096, 1, 1, end, 0
    )
    sectors = [(header + bytes(4)), *(struct.pack(f"<{len(each)}I", *each) for each in (table, mini_table))]
    return b"".join(sector.ljust(512, b"\xff") for sector in sectors) + mini + directory
