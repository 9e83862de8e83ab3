"""A file for Discord, written part by part so that it is never whole in memory."""

import asyncio
import zlib
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from io import IOBase
from tempfile import SpooledTemporaryFile

from bot.rules.errors import Refusal

KEPT_IN_MEMORY = 1 << 20
_GZIP = 16 + zlib.MAX_WBITS


class _Spool:
    def __init__(self, compress_past: float) -> None:
        self.file = SpooledTemporaryFile(KEPT_IN_MEMORY)  # noqa: SIM115
        self.zipped = False
        self._compress_past = compress_past
        self._compressor = zlib.compressobj(wbits=_GZIP)

    def write(self, part: bytes) -> None:
        self.file.write(self._compressor.compress(part) if self.zipped else part)
        if not self.zipped and self.file.tell() > self._compress_past:
            with self.file as plain:
                self.file, self.zipped = SpooledTemporaryFile(KEPT_IN_MEMORY), True  # noqa: SIM115
                plain.seek(0)
                while chunk := plain.read(KEPT_IN_MEMORY):
                    self.write(chunk)

    def finish(self) -> None:
        if self.zipped:
            self.file.write(self._compressor.flush())
        self.file.flush()


@asynccontextmanager
async def spooled(
    parts: AsyncIterable[bytes], limit: int, too_large: str, compress_past: float = float("inf")
) -> AsyncIterator[tuple[IOBase, bool]]:
    """The parts as a file, and whether it is gzipped. Refuses, and asks for no more, once the limit is passed."""
    spool = _Spool(compress_past)
    try:
        try:
            async for part in parts:
                # Compressing and writing leave the interpreter free, so they need not stand aside.
                await asyncio.to_thread(spool.write, part)
                if spool.file.tell() > limit:
                    raise Refusal(too_large)
            await asyncio.to_thread(spool.finish)
        except OSError as error:
            raise Refusal(f"The bot's host could not prepare that file: {error.strerror}.") from None
        if spool.file.tell() > limit:
            raise Refusal(too_large)
        yield spool.file, spool.zipped
    finally:
        spool.file.close()
