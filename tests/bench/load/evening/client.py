"""One browser's HTTP: its address, its cookies and its kept connections. Thin, so that the driver stays cheap."""

import asyncio
import gzip
from dataclasses import dataclass

CONNECTIONS = 6
REDIRECTS = (301, 302, 303)


@dataclass
class Reply:
    url: str
    status: int
    headers: dict
    body: bytes

    @property
    def text(self):
        return (gzip.decompress(self.body) if self.headers.get("content-encoding") == "gzip" else self.body).decode()


class Client:
    def __init__(self, port, address, cookies, count):
        """`count` is called with the method, the URL and the status of each request."""
        self.port, self.address, self.cookies, self.count = port, address, cookies, count
        self.idle, self.turns = [], asyncio.Semaphore(CONNECTIONS)

    @property
    def identity(self):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {"Origin": f"http://127.0.0.1:{self.port}"} | ({"Cookie": cookies} if cookies else {})

    async def fetch(self, url, form=None, headers=None):
        """Posts if there is a `form`, and follows redirects."""
        method = "GET" if form is None else "POST"
        async with self.turns:
            reply = await self._exchange(method, url, form or "", headers or {})
        self.count(method, url, reply.status)
        if reply.status in REDIRECTS:
            return await self.fetch(reply.headers["location"], headers=headers)
        return reply

    def close(self):
        while self.idle:
            self.idle.pop()[1].close()

    async def _exchange(self, method, url, form, headers):
        headers = {"Host": f"127.0.0.1:{self.port}", "Accept-Encoding": "gzip, deflate"} | self.identity | headers
        if method == "POST":
            headers |= {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": len(form)}
        lines = [f"{method} {url} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", form]
        kept = bool(self.idle)
        reader, writer = self.idle.pop() if kept else await self._connect()
        try:
            writer.write("\r\n".join(lines).encode())
            reply = await self._read(url, reader)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()
            if not kept:
                raise
            # The server had closed it for being idle.
            return await self._exchange(method, url, form, headers)
        except BaseException:
            writer.close()
            raise
        self.idle.append((reader, writer))
        return reply

    def _connect(self):
        return asyncio.open_connection("127.0.0.1", self.port, local_addr=(self.address, 0))

    async def _read(self, url, reader):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        status, headers, chunks = int(first.split()[1]), {}, []
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                self.cookies.pop(cookie, None)
                if "max-age=0" not in value.lower():
                    self.cookies[cookie] = content
        if headers.get("transfer-encoding") == "chunked":
            while size := int(await reader.readline(), 16):
                chunks.append((await reader.readexactly(size + 2))[:-2])
            await reader.readline()
        elif status not in (204, 304):
            chunks.append(await reader.readexactly(int(headers["content-length"])))
        return Reply(url, status, headers, b"".join(chunks))
