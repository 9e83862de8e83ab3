from pathlib import Path

import discord
from click.testing import CliRunner

from bot.cli import main
from bot.settings import Settings


def test_a_missing_token_gets_advice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["run"], env={"DISCORD_TOKEN": None})
    assert result.exit_code == 78 and "Reset Token" in result.output and ".env" in result.output


def test_settings_come_from_a_dot_env_as_notepad_saves_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfDISCORD_TOKEN = abc\r\nBOONBANE_DATABASE=x.db\r\nOTHER=1\r\n")
    settings = Settings()
    assert settings.token.get_secret_value() == "abc" and settings.database.name == "x.db"


async def test_the_bot_asks_for_no_privileged_intent_and_few_permissions(table):
    bot = table.server.bot
    assert bot.intents == discord.Intents(guilds=True)
    asked = discord.Permissions(int(bot.invite_link.split("permissions=")[1].split("&")[0]))
    assert asked.pin_messages and asked.send_messages_in_threads
    assert not (asked.administrator or asked.manage_messages or asked.mention_everyone)


async def test_every_help_topic_opens(table):
    reply = await table("Rana: /help")
    assert "/roll dice:yygpp" in reply.private
    for topic in reply.labels:
        assert topic in (await table(f"Rana: [{topic}]")).private


def test_the_command_reference_is_current():
    printed = CliRunner().invoke(main, ["reference"]).output
    assert "## /init begin" in printed and printed == (Path(__file__).parents[1] / "docs/commands.md").read_text(
        "utf-8"
    )
