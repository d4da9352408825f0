"""What can go wrong with a server, in words for people."""

from mailsort.errors import MailsortError
from mailsort.maildir.syncers.syncer import Obstacle

LOCAL_ADVICE = 'To rename the files instead, set `moves = "local"` in mailsort\'s config file.'


class ServerError(MailsortError):
    """The server cannot be used for now. This is never a reason to give a plan up."""

    def __init__(self, message: str, advice: str = "", *, pause: float = 0) -> None:
        """`pause` is how many seconds the server asked to be left alone for."""
        super().__init__(message, advice)
        self.pause = pause

    @property
    def obstacle(self) -> Obstacle:
        return Obstacle(self.message.removesuffix("."), self.advice)


class InterruptedSessionError(ServerError):
    """The connection broke, or the server is busy. A new connection may well work."""


class RefusedCommandError(ServerError):
    """The server will not do this to this folder, but is otherwise in order."""
