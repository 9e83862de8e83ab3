"""The findings of `boonbane doctor`, printed as they come."""

from datetime import UTC, datetime

import click


class Report:
    def __init__(self) -> None:
        self.well = True

    def ok(self, words: str) -> None:
        click.echo(f"ok      {words}")

    def note(self, words: str) -> None:
        """Something for the host to do, which keeps nobody from playing."""
        click.echo(f"NOTE    {words}")

    def problem(self, words: str) -> None:
        self.well = False
        click.echo(f"PROBLEM {words}")


def last_played(at: float | None) -> str:
    return f"last played on {datetime.fromtimestamp(at, UTC):%Y-%m-%d}" if at else "never played"
