"""Reading all that is stored, packed or not, to look for what should be gone."""

import re
from compression import zstd
from contextlib import suppress

from bot.store.packing import DICTIONARY, pack, unpack

PACKED = re.compile(re.escape(pack(b"")[:4]))


def everything(db):
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    rows = [row for (name,) in tables for row in db.execute(f"SELECT * FROM {name}")]
    return "\n".join(repr(tuple(unpack(value) or value for value in row)) for row in rows)


def in_files(files):
    """Their bytes, then whatever unpacks from anywhere in them, so that a deleted value is found too.

    A value that spans pages can't be unpacked this way, so look at `everything` as well.
    """
    raw = b"".join(file.read_bytes() for file in files)
    found = [raw]
    for start in PACKED.finditer(raw):
        with suppress(zstd.ZstdError):
            found.append(zstd.ZstdDecompressor(DICTIONARY).decompress(raw[start.start() : start.start() + 4096]))
    return b"\n".join(found)


async def on_disk(store):
    rows = await store._database.run(everything)
    return in_files(store.path.parent.glob(f"{store.path.name}*")) + rows.encode()
