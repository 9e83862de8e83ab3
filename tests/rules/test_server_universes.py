"""A server's own Universes: limits, defaults, and what is kept of old versions."""

import pytest

from bot.play.universes import built_in
from bot.rules.content import server_universes as rules
from bot.rules.errors import Refusal
from bot.store.documents import Server

EXODUS = built_in()["exodus"].game.universe


def renaming(**rename):
    skills = {rename.get(name, name): value for name, value in EXODUS.skills.items()}
    return EXODUS.model_copy(update={"rename": rename, "skills": skills})


def test_a_full_server_takes_a_replacement_but_no_addition():
    server = Server(universes={f"U{number}": "old" for number in range(rules.MAX_UNIVERSES)})
    rules.install(server, "U0", "new", [])
    assert server.universes["U0"] == "new"
    with pytest.raises(Refusal):
        rules.install(server, "Another", "new", [])


def test_deleting_keeps_the_rules_and_drops_the_defaults():
    server = Server(universes={"Far": "whole"}, defaults={0: "Far", 5: "d20", 6: "Far"})
    rules.retire(server, "Far", "rules")
    assert server == Server(retired={"Far": "rules"}, defaults={5: "d20"})


def test_importing_a_deleted_name_again_remembers_each_earlier_version_once():
    server = Server(retired={"Far": "first"}, replaced=["second"])
    rules.install(server, "Far", "third", ["second"])
    assert server == Server(universes={"Far": "third"}, replaced=["second", "first"])


def test_only_the_latest_old_versions_are_kept():
    server = Server()
    for number in range(rules.MAX_RETIRED + 1):
        rules.install(server, "Far", "whole", [str(number)])
        rules.retire(server, f"U{number}", "rules")
    assert len(server.replaced) == len(server.retired) == rules.MAX_RETIRED
    assert (server.replaced[0], next(iter(server.retired))) == ("1", "U1")


def test_the_servers_default_also_applies_in_the_channel_that_set_it():
    server = Server(defaults={6: "d20"})
    rules.set_default(server, "d20", 5, "channel")
    assert server.defaults == {5: "d20", 6: "d20"}
    rules.set_default(server, "Far", 5, "server")
    assert server.defaults == {0: "Far", 6: "d20"}


def test_channel_defaults_are_limited():
    server = Server(defaults=dict.fromkeys(range(1, rules.MAX_DEFAULTS + 1), "d20"))
    rules.set_default(server, "exodus", 1, "channel")
    with pytest.raises(Refusal):
        rules.set_default(server, "d20", rules.MAX_DEFAULTS + 1, "channel")


def test_an_old_version_is_kept_without_its_lists_and_only_if_its_words_changed():
    old = built_in()["driftward"].game.universe
    assert rules.outdated(old, old.model_copy(update={"description": "New", "weapons": {}})) == []
    [kept] = rules.outdated(old, renaming(Ranged="Archery"))
    assert old.adversaries and not (kept.adversaries or kept.weapons) and kept.skills == old.skills


def test_a_skill_name_that_moves_to_another_skill_is_noticed():
    old = renaming(Ranged="Fighting")
    assert rules.reassigned_skills(old, old) == rules.reassigned_skills(old, EXODUS) == []
    assert rules.reassigned_skills(old, renaming(Melee="Fighting")) == [("Fighting", "Ranged", "Melee")]
