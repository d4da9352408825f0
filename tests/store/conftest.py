from tests.moving.conftest import mailbox, root

__all__ = ["mailbox", "root"]
