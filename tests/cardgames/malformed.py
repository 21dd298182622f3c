"""Requests that no browser would send, as bytes, and ways of sending them."""

import socket
import struct
import time
from contextlib import suppress

from tests.support import bots

CSRF = b"c" * 32
ODD_VALUES = [
    b"",
    b"\xff\xfe",
    b"\x00",
    b"\xc2\x85",
    b"[",
    b'a, b;=;"',
    b"%00%ff",
    b"-1",
    b"9" * 5000,
    b"http://[",
    b"x:y:z",
]
ODD_TARGETS = [
    *(
        b"",
        b"*",
        b"?",
        b"x",
        b"//",
        b"//[",
        b"http://[",
        b"http://a/",
        b"/\xff",
        b"/%ff",
        b"/%00",
        b"/%",
        b"/\x01",
        b"/#a",
    ),
    *(b"/a b", b"/%0d%0aX:y", b"/../..", b"/%ed%a0%80", b"/" + b"a" * 9000, b"/static/%ff", b"/players/%00/"),
    *(b"/matches/%00/", b"/rules/%00/", b"/accounts/reset/%00/%ff/", b"/admin/%00", b"/api/%00", b"/rules/speed%0a"),
]
ODD_QUERIES = [
    b"\xff",
    b"%ff=%ff",
    b"a=%00",
    b"#",
    b"&" * 2000,
    b"a=1&" * 2000,
    b"follow=%00:%ff",
    b"next=//[",
    b"page=%b2",
]
PAGE_HEADERS = [
    *(b"Host", b"Cookie", b"Origin", b"Referer", b"Content-Type", b"Content-Length", b"Transfer-Encoding", b"Expect"),
    *(b"Connection", b"Upgrade", b"Accept", b"Accept-Encoding", b"Authorization", b"X-CSRFToken", b"Daphne-Root-Path"),
    *(
        b"X-Forwarded-For",
        b"X-Forwarded-Proto",
        b"HX-Request",
        b"HX-Current-URL",
        b"If-None-Match",
        b"\xff",
        b"a b",
        b"",
    ),
]
SOCKET_HEADERS = [
    *(
        b"Host",
        b"Cookie",
        b"Origin",
        b"Connection",
        b"Upgrade",
        b"Authorization",
        b"Daphne-Root-Path",
        b"X-Forwarded-For",
    ),
    *(b"Sec-WebSocket-" + name for name in (b"Key", b"Version", b"Protocol", b"Extensions", b"Origin")),
]
COOKIES = [b"\xff" * 32, b'"' + b"\\000" * 32 + b'"', b"a" * 5000, b'"\\']
NAMES = [b"sessionid", b"csrftoken", b"messages"]
PART = b"--b\r\n%s\r\n\r\n\\ud800 \xff=\r\n--b--\r\n"
CONTENT_TYPES = [
    *(b"multipart/form-data", b"multipart/form-data; boundary=\xff", b"multipart/form-data; boundary=b"),
    *(
        b"application/x-www-form-urlencoded; charset=" + name
        for name in (b"utf-16", b"hex", b"idna", b"\xff", b"undefined")
    ),
    *(b"multipart/form-data; boundary=b; charset=" + name for name in (b"utf-16", b"rot13", b"unicode_escape")),
    *(b"text/plain; charset=" + name for name in (b"hex", b"utf-16", b"punycode", b"utf-7")),
    *(
        b"text/plain; a*=nonsense''%ff",
        b"text/plain; a*=hex''%ff",
        b"text/plain; a*='''",
        b"text/plain; charset*=utf-8''%00",
    ),
]
PARTS = [
    *(b"Content-Disposition: form-data; name=" + rest for rest in (b"\xff", b"a; filename=..", b"a; filename*=x''%ff")),
    b"Content-Disposition: form-data; name=a; filename=a\r\nContent-Transfer-Encoding: base64",
    b"Content-Disposition: form-data; name=a; filename=a\r\nContent-Type: a; b*=x''%ff",
    *(
        b"Content-Disposition: form-data; name=a; filename*=%s''%%ff+2AA-" % name
        for name in (b"hex", b"idna", b"utf-7")
    ),
    b"x" * 5000,
]
# Unmasked, of no known kind, not UTF-8, a stray continuation, a bad close code, a huge length, and cut short.
ODD_FRAMES = [b"\x81\x01x", b"\x83\x80\0\0\0\0", b"\x81\x81\0\0\0\0\xff", b"\x80\x80\0\0\0\0", b"\x88\x82\0\0\0\0\0\1"]
ODD_FRAMES += [
    b"\x81\xff" + b"\xff" * 12,
    b"\x81\x85\0\0",
    b"\x88\x80\0\0\0\0",
    b"\x81\x81\0\0\0\0x",
    b"GET / HTTP/1.1\r\n\r\n",
]


def request(target, headers, body=b"", method=b"GET", version=b"HTTP/1.1"):
    headers = ({b"Content-Length": b"%d" % len(body)} if body else {}) | headers
    lines = [b"%s: %s" % header for header in headers.items() if header[1] is not None]
    return b"\r\n".join([b" ".join([method, target, version]), *lines, b"", body])


def cases(server):
    """Each is the bytes, whole or in pieces, and how the sender then behaves."""
    cookie = b"csrftoken=%s; sessionid=%s" % (CSRF, server.player("ada").encode())
    match, host = server.match("ada").encode(), b"127.0.0.1:%d" % server.port
    page = {b"Host": host, b"Cookie": cookie, b"Origin": b"http://" + host}
    page[b"Authorization"] = b"Bearer " + bots.token(server, "robo").encode()
    form = page | {b"Content-Type": b"application/x-www-form-urlencoded", b"X-CSRFToken": CSRF}
    upgrade = page | {b"Connection": b"Upgrade", b"Upgrade": b"websocket", b"Sec-WebSocket-Version": b"13"}
    upgrade[b"Sec-WebSocket-Key"] = b"AAAAAAAAAAAAAAAAAAAAAA=="
    table, bots_table = b"/matches/%s/socket/" % match, b"/api/v1/matches/%s/socket" % match
    sockets = [b"/socket/", table, bots_table, b"/nowhere"]
    login = b"/accounts/login/"

    odd = [b"\r\n\r\n\r\n", b"\x16\x03\x01\x02\x00\r\n\r\n", b"GET\r\n\r\n", b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"]
    for headers, path in ((page, b"/replays/"), (upgrade, b"/socket/")):
        odd += [request(target, headers) for target in ODD_TARGETS]
        odd += [request(b"%s?%s" % (path, query), headers) for query in ODD_QUERIES]
        odd += [request(path, headers, method=name) for name in (b"POST", b"HEAD", b"CONNECT", b"get", b"\xff", b"")]
        odd += [request(path, headers, version=name) for name in (b"HTTP/1.0", b"HTTP/9", b"HTTP/\xff", b"")]
        odd += [request(path, headers | {b"Cookie": b"%s=%s" % (name, value)}) for value in COOKIES for name in NAMES]
        odd += [request(path, headers | {b"host": b"twice"}), request(path, headers | {b"Host": b"elsewhere.example"})]
        odd += [request(path, headers | {b"X-%d" % number: b"" for number in range(600)})]
    for value in (None, *ODD_VALUES):
        odd += [request(login, form | {name: value}, b"username=a", b"POST") for name in PAGE_HEADERS]
        odd += [request(path, upgrade | {name: value}) for name in SOCKET_HEADERS for path in (table, bots_table)]
    odd += [
        request(login + b"?a=%ff+2AA-", form | {b"Content-Type": kind}, PART % PARTS[0], b"POST")
        for kind in CONTENT_TYPES
    ]
    multipart = form | {b"Content-Type": b"multipart/form-data; boundary=b"}
    odd += [request(login, multipart, PART % part, b"POST") for part in PARTS]
    for body in (b"\xff=\xff", b"username=%00&password=%00", b"a=1&" * 2000, b"[" * 5000, b'{"game": "\\ud800"}'):
        odd += [request(path, form, body, b"POST") for path in (login, b"/api/v1/matches")]
    chunked = request(login, form | {b"Transfer-Encoding": b"chunked"}, method=b"POST")
    odd += [chunked + body for body in (b"zz\r\n", b"-1\r\n", b"1\r\nabc\r\n", b"1;\xff\r\na\r\n0\r\n\xff\r\n\r\n")]
    for path in sockets:
        odd += [request(path, upgrade, frame) for frame in ODD_FRAMES]
        odd += [request(path, upgrade) + frame for frame in ODD_FRAMES]

    wholes = [request(path, page) for path in (b"/", b"/healthz", b"/matches/%s/" % match, b"/static/js/site.js")]
    wholes += [request(login, form, b"username=a", b"POST"), *(request(path, upgrade) for path in sockets)]
    wholes += [request(b"/socket/", upgrade | {b"Origin": None}), request(login, form | {b"Content-Length": b"9" * 9})]
    for whole in wholes:
        for data in (whole, whole[:-3], whole * 2, wholes[0] + whole):
            yield from ((data, how) for how in ("closes", "resets", "stops sending"))
        yield from ((data, "waits") for data in (whole, whole * 2, wholes[0] + whole))
    yield from (([request(path, upgrade)] * 50, "waits") for path in sockets)
    for path in sockets[:3]:
        yield from ((request(path, upgrade), frame) for frame in ODD_FRAMES)
    # Last, since Daphne logs what an application raised up to a second later, and only then answers.
    yield from ((data, "waits") for data in odd)


def send(server, data, then):
    """Returns the status of the answer, if one was waited for and came. `then` may be bytes to follow the answer."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as line, suppress(OSError):
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in data if isinstance(data, list) else [data]:
            line.sendall(piece)
            time.sleep(0.001)
        if then == "resets":
            line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        if then in ("closes", "resets"):
            return None
        if then == "stops sending":
            line.shutdown(socket.SHUT_WR)
        answer = line.recv(65_536)
        if isinstance(then, bytes):
            line.sendall(then)
        return int(answer.split()[1]) if answer else None
    return None
