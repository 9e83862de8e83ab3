"""How long ago Discord made an interaction, on a host whose clock may be wrong."""

from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

import aiohttp
import discord

from bot.delivery.responder import DEFER_AFTER


class Lateness:
    """An interaction's id holds its time by Discord's clock. What is learnt of the host's error never hides a delay."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._clock_error = 0.0
        self._compared = False

    async def compare_clocks(self, session: object, context: object, params: aiohttp.TraceRequestEndParams) -> None:
        """A slow clock makes late interactions look fresh, so Discord's time is taken from its first response."""
        if not self._compared and (date := parsedate_tz(params.response.headers.get("Date"))):
            self._compared, self._clock_error = True, min(0, self._now() - mktime_tz(date))

    def of(self, interaction: discord.Interaction) -> float:
        apparent = self._now() - interaction.created_at.timestamp()
        self._clock_error = min(self._clock_error, apparent)
        return apparent - self._clock_error

    def was_in_time(self, interaction: discord.Interaction, arrived_at: float) -> None:
        """Discord took an answer that seemed too late, so the host's clock is ahead by at least the excess."""
        self._clock_error = max(self._clock_error, arrived_at - interaction.created_at.timestamp() - DEFER_AFTER)
