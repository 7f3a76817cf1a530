import pytest


@pytest.fixture
def engines(project):
    return project
