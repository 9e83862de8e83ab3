import gzip
from random import Random

import pytest

from bot.play.spool import spooled
from bot.rules.errors import Refusal


async def spool(parts, limit, compress_past):
    async def each():
        for part in parts:
            yield part

    async with spooled(each(), limit, "Too large", compress_past) as (file, zipped):
        file.seek(0)
        return file.read(), zipped


async def test_a_file_is_compressed_only_if_it_must_be():
    parts = [b"%d," % n * 10_000 for n in range(100)]
    whole = b"".join(parts)
    assert await spool(parts, len(whole), len(whole)) == (whole, False)
    for limit in (len(whole) - 1, 100_000):
        data, zipped = await spool(parts, limit, limit)
        assert zipped and gzip.decompress(data) == whole


@pytest.mark.parametrize("compress_past", [10**9, 1000])
async def test_no_more_is_asked_for_once_the_limit_is_passed(compress_past):
    parts = (Random(n).randbytes(10_000) for n in range(100))
    with pytest.raises(Refusal, match="Too large"):
        await spool(parts, 50_000, compress_past)
    assert len(list(parts)) > 80
