"""Stands between mailsort and the test's Dovecot, and makes things go wrong at a chosen command."""

import re
import socket
import ssl
import threading
from contextlib import suppress

HANG_UP, HANG_UP_AFTER = object(), object()


class Relay:
    def __init__(self, dovecot):
        self._dovecot, self._faults, self.commands, self.connections = dovecot, [], [], 0
        self.hidden = None
        """A pattern that is cut from the server's answers."""
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(dovecot.certificate, dovecot.top / "key.pem")
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def at(self, pattern, fault, *, skip=0, times=1):
        """`fault` is HANG_UP, HANG_UP_AFTER, an answer to give, or a function to call before the command."""
        self._faults.append([re.compile(pattern.encode()), fault, skip, times])

    def mend(self):
        self._faults.clear()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, plain):
        self.connections += 1
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        with (
            suppress(OSError),
            self._tls.wrap_socket(plain, server_side=True) as client,
            socket.create_connection(("127.0.0.1", self._dovecot.port)) as server,
            client.makefile("rb") as commands,
            server.makefile("rb") as answers,
        ):
            client.sendall(answers.readline())
            for line in commands:
                self.commands.append(line.decode().partition(" ")[2].strip())
                fault = self._fault_at(line)
                if fault is HANG_UP:
                    return
                if isinstance(fault, str):
                    client.sendall(b"%b %b\r\n" % (line.split()[0], fault.encode()))
                    continue
                if callable(fault):
                    fault()
                server.sendall(line)
                answer = _whole_answer(answers)
                if fault is HANG_UP_AFTER:
                    return
                client.sendall(re.sub(self.hidden.encode(), b"", answer) if self.hidden else answer)

    def _fault_at(self, line):
        for entry in self._faults:
            pattern, fault, skip, times = entry
            if times and pattern.search(line):
                entry[2 if skip else 3] -= 1
                if not skip:
                    return fault
        return None


def _whole_answer(answers):
    whole = b""
    while True:
        line = answers.readline()
        while literal := re.search(rb"\{(\d+)\}\r\n\Z", line):
            line += answers.read(int(literal[1])) + answers.readline()
        whole += line
        if not line.startswith(b"* "):
            return whole
