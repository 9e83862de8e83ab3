"""A portrait that was uploaded to Discord outlasts its link's signature."""

import pytest

from bot.rules.content.sheet_parser import lasting_link, portrait
from tests.support.table import RANA

SIGNED = "attachments/10/12/rana.png?ex=65d903de&is=65c68ede&hm=2481f30d&"
EPHEMERAL = f"https://cdn.discordapp.com/ephemeral-{SIGNED}"


@pytest.mark.parametrize(
    "link", [f"https://cdn.discordapp.com/{SIGNED}", f"https://media.discordapp.net/{SIGNED}=&format=webp&width=400"]
)
async def test_an_attachment_is_shown_without_its_signature(table, link):
    sheet = await table(f"Rana: /character create name:Rana stats:{RANA} portrait:{link}")
    said = await table.play("Rana: /check skill:stealth say:Hush.")
    shown = {sheet.messages[0].embeds[0].thumbnail.url, said.messages[0].embeds[0].author.icon_url}
    assert shown == {"https://cdn.discordapp.com/attachments/10/12/rana.png"}


@pytest.mark.parametrize(
    "link",
    [
        EPHEMERAL,
        f"https://example.com/{SIGNED}",
        f"https://cdn.discordapp.com.example.com/{SIGNED}",
        "https://cdn.discordapp.com/avatars/1/a.png?size=256",
    ],
)
def test_other_links_are_read_from_files_and_shown_as_they_are(link):
    assert lasting_link(portrait(link)) == link


async def test_a_temporary_upload_is_refused_when_it_is_typed(table):
    await table.refused(f"Rana: /character create name:Rana portrait:{EPHEMERAL}", "ordinary message")
    await table(f"Rana: /character create name:Rana stats:{RANA}")
    await table.refused(f"Rana: /character edit portrait:{EPHEMERAL}", "ordinary message")


async def test_a_link_to_a_message_is_no_portrait(table):
    line = f"Rana: /character create name:Rana stats:{RANA} portrait:https://discord.com/channels/1/2/3"
    await table.refused(line, "link to a message")
