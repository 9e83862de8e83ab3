import socket

import click
import pytest

from bot.playground import launch


async def test_a_busy_port_gets_advice():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(click.ClickException, match="is in use"):
        await launch.serve("none", None, 1, taken.getsockname()[1], browser=False)
