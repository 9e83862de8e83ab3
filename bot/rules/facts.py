"""Facts, and how the kinds that each game adds are stored.

The rules say what happened as data, and only `bot/render` puts it into words.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Fact(Struct, frozen=True, omit_defaults=True, tag="fact", tag_field="is"):
    """A detail of an event or a refusal, such as why a die is in a pool. Each subclass states its own tag."""


def kinds_of[T](base: type[T]) -> list[type[T]]:
    """Every subclass. One that states no tag has its parent's, and a decoder refuses two with the same."""
    return [kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))]


if TYPE_CHECKING:
    AnyOf = Annotated[T, ""]
else:

    class AnyOf:
        """For a stored field that holds any subclass of a tagged struct, including those that games define.

        Use it in postponed annotations, which msgspec reads when it first decodes, after every game is imported.
        """

        def __class_getitem__(cls, base: type) -> Any:
            return reduce(or_, kinds_of(base))
