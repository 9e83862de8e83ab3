import pytest

from tests.support.world import World


@pytest.fixture
def world():
    world = World("exodus")
    yield world
    world.close()
