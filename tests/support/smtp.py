"""A mail server on loopback that keeps what it is given."""

import socketserver
from contextlib import contextmanager
from email import message_from_bytes, policy
from itertools import takewhile
from threading import Thread


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Hello\r\n")
        for line in self.rfile:
            command = line[:4].upper().decode()
            if command == "DATA" and "DATA" not in self.server.answers:
                self.wfile.write(b"354 Go on\r\n")
                data = b"".join(takewhile(lambda line: line != b".\r\n", self.rfile))
                self.server.received.append(message_from_bytes(data, policy=policy.default))
                command = "."
            answer = self.server.answers.get(command, 221 if command == "QUIT" else 250)
            if answer is None:
                return
            self.wfile.write(b"%d Said\r\n" % answer)


@contextmanager
def mail_sink():
    """`answers` maps a command, or "." for a message's end, to a code, or to None for hanging up."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
        server.answers, server.received, server.daemon_threads = {}, [], True
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
