"""Compressing what is stored. The dictionary is part of the format: with any other, nothing packed can be read.

`zstd.train_dict` made it from rows that `benchmarks/disk.py` plays with seeds 1,000 to 1,239: random words and ids.
"""

from compression import zstd
from importlib.resources import files

DICTIONARY = zstd.ZstdDict((files("bot.store") / "packing.dict").read_bytes())
DAMAGED = b""
"""What a damaged value unpacks to. No decoder accepts it."""
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 6,
    zstd.CompressionParameter.checksum_flag: True,
    zstd.CompressionParameter.dict_id_flag: False,
}
_packer = zstd.ZstdCompressor(options=_OPTIONS, zstd_dict=DICTIONARY)


def pack(data: bytes) -> bytes:
    return _packer.compress(data, _packer.FLUSH_FRAME)


def unpack(stored: object) -> bytes:
    try:
        return zstd.decompress(stored, DICTIONARY) if isinstance(stored, bytes) else DAMAGED
    except zstd.ZstdError:
        return DAMAGED
