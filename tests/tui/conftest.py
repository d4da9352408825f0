from tests.proposing.editing.conftest import mailbox, proposal, root

__all__ = ["mailbox", "proposal", "root"]
