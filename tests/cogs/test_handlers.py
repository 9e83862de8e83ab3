"""The table of handlers is keyed by annotations, so a slip in one would send its request to the rules."""

from bot.interactions.handlers.registry import HANDLERS
from bot.rules.model import saved_requests, table_requests


def test_every_request_that_is_no_step_of_play_has_a_handler():
    defined = {
        kind
        for module in (saved_requests, table_requests)
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == module.__name__
    }
    assert defined - set(HANDLERS) == {saved_requests.LibraryRequest, saved_requests.NamedRequest}
