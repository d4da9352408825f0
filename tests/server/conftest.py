from tests.sync.conftest import dovecot, relay, root, server

__all__ = ["dovecot", "relay", "root", "server"]
