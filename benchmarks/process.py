"""A bot as a process of its own, connected to a loopback Discord."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.loopback import Loopback

ROOT = Path(__file__).parents[1]


async def until(condition: Callable[[], object], seconds: float = 30) -> None:
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class BotProcess:
    def __init__(self, discord: Loopback, folder: Path, **environment: str) -> None:
        self.discord = discord
        self.folder = folder
        self.database = folder / "boonbane.db"
        self._environment = {"DISCORD_TOKEN": discord.token, "BOONBANE_DATABASE": str(self.database)} | environment
        self._log = folder / f"output-{id(self)}.log"
        self.process: asyncio.subprocess.Process

    @property
    def output(self) -> str:
        return self._log.read_text("utf-8")

    @property
    def megabytes(self) -> float:
        """Resident memory, on Linux."""
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    async def spawn(self, *arguments: str) -> None:
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "benchmarks.launch", str(self.discord.port), *arguments, stdout=log, stderr=log,
                cwd=self.folder, env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | self._environment,
            )  # fmt: skip

    async def start(self, program: str = "run") -> None:
        self.discord.sockets.clear()
        await self.spawn(program)
        await until(lambda: len(self.discord.sockets) == self.discord.shards or self.process.returncode is not None)
        if self.process.returncode is not None:
            raise RuntimeError(self.output)

    async def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()


@asynccontextmanager
async def running(
    folder: Path, program: str = "run", discord: Loopback | None = None, **environment: str
) -> AsyncIterator[BotProcess]:
    async with discord or Loopback(keep_messages=False) as server:
        bot = BotProcess(server, folder, **environment)
        try:
            await bot.start(program)
            yield bot
        finally:
            await bot.kill()
