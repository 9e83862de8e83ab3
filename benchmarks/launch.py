"""Runs the real command line, or the floor, against a loopback Discord: python -m benchmarks.launch PORT ARGS"""

import asyncio
import os
import sys
from time import monotonic

import discord
import yarl
from discord.gateway import DiscordWebSocket

_STALL_WORTH_TELLING = 0.002
_watching: list[asyncio.Task[None]] = []


async def _watch_for_stalls() -> None:
    while True:
        start = monotonic()
        await asyncio.sleep(0.001)
        if (stall := monotonic() - start - 0.001) > _STALL_WORTH_TELLING:
            print("stall", start, stall, flush=True)


async def _identify_at_once(self: discord.Client, shard_id: int | None, *, initial: bool = False) -> None:
    if os.environ.get("WATCH_FOR_STALLS") and not _watching:
        _watching.append(asyncio.create_task(_watch_for_stalls()))


def main(port: str, *arguments: str) -> None:
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.Asset.BASE = f"http://127.0.0.1:{port}"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    discord.Client.before_identify_hook = _identify_at_once  # type: ignore[method-assign]
    if arguments == ("floor",):
        from benchmarks import floor

        floor.main()
    else:
        from bot import cli

        cli.main(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
