import pytest

from tests.evaluation.sample import sample_by_topic, write_maildir


@pytest.fixture(scope="session")
def topics():
    return sample_by_topic()


@pytest.fixture
def maildir(tmp_path, topics):
    return write_maildir(tmp_path / "Mail", topics)
