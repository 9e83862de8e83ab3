"""Fights to measure, played by their GMs."""

from benchmarks.loopback import Loopback
from benchmarks.loopback_messages import Exchange

PLAYER = "might 3 agility 3 ranged 2 perception 1 wounds 999 strain 12 armor 1 defense 1"
MINION = "minion might 2 agility 3 ranged 2 wounds 999 armor 1"
GUN = "Carbine damage 4 crit 3 range long pierce 1 burn 1"
PLAYERS = 4


class Fight:
    """Four players, then the rest as one group of Minions. Each turn is an attack and then /init next."""

    def __init__(self, discord: Loopback, channel: int, size: int = 20) -> None:
        self.discord = discord
        self.channel = channel
        self.gm = 10**17 + channel
        self.names = [f"Hero{number}" for number in range(PLAYERS)] + [f"Raider {n + 1}" for n in range(size - PLAYERS)]
        self.turns = 0

    def command(self, command: str, /, **options: object) -> Exchange:
        return self.discord.command(command, self.channel, self.gm, **options)  # type: ignore[arg-type]

    async def set_up(self) -> None:
        await self.discord.ask(self.command("init begin"))
        for name in self.names[:PLAYERS]:
            await self.discord.ask(self.command("init join", name=name, stats=PLAYER, weapon=GUN, result="2 success"))
        minions = len(self.names) - PLAYERS
        await self.discord.ask(
            self.command("init add", name="Raider", count=minions, stats=MINION, weapon=GUN, result="blank")
        )
        await self.discord.ask(self.command("init start"))

    def attack(self) -> Exchange:
        who = self.turns % len(self.names)
        targets = self.names[PLAYERS:] if who < PLAYERS else self.names[:PLAYERS]
        return self.command("attack", target=targets[self.turns * 7 // 3 % len(targets)], who=self.names[who])

    def next(self) -> Exchange:
        self.turns += 1
        return self.command("init next")

    async def play(self, exchange: Exchange) -> float:
        """The seconds from interaction to reply, which must be a public one and so no refusal."""
        await self.discord.ask(exchange)
        answer = exchange.answer.result()
        if answer["type"] != 8 and answer["data"].get("flags", 0) & 64 and answer["type"] != 5:
            raise RuntimeError(f"Refused: {answer}")
        return exchange.seconds
