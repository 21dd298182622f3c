"""Every request that one browser gets through to the server, which a browser's own events do not tell."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

REQUEST_LINE = re.compile(rb"([A-Z]+ /\S*) HTTP/1\.1\r\n")


@contextmanager
def relay_to(port):
    """A port on loopback that leads to that one. Its `requests` are like "GET /path?query", sockets' included."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                threading.Thread(target=_copy, args=(upstream, self.request, []), daemon=True).start()
                _copy(self.request, upstream, relay.requests)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as relay:
        relay.daemon_threads, relay.requests = True, []
        relay.url = f"http://127.0.0.1:{relay.server_address[1]}"
        threading.Thread(target=relay.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()


def _copy(source, destination, requests):
    with suppress(OSError):
        while data := source.recv(65536):
            if line := REQUEST_LINE.match(data):
                requests.append(line[1].decode())
            destination.sendall(data)
    with suppress(OSError):
        destination.shutdown(socket.SHUT_RDWR)
