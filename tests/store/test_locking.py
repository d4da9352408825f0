import pytest

from mailsort.store.locking import LockedError, locked


@pytest.mark.parametrize("name", [".", "file.lock"])
def test_a_second_holder_is_shown_the_wait_and_gives_up(tmp_path, name):
    stages = []
    with locked(tmp_path / name), pytest.raises(LockedError):
        locked(tmp_path / name, lambda stage, *_: stages.append(stage), seconds=0.3).__enter__()
    assert set(stages) == {"Waiting for another mailsort"}
    with locked(tmp_path / name, seconds=0):
        pass
