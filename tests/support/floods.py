"""Many clients at once, from many loopback addresses, for a server that the caller has started."""

import asyncio
import os
import re
import resource
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

MEMORY_CAP = 2 * 1024**3


def cap_memory(server):
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def allow_many_files():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))


def address(number):
    return f"127.1.{number // 250}.{number % 250 + 1}"


@asynccontextmanager
async def peaks(server):
    """Gives a dict of the most threads and resident memory that are seen during the block, and its CPU time."""
    most = {"threads": 0, "rss_mib": 0}

    async def watch():
        while True:
            status = Path(f"/proc/{server.process.pid}/status").read_text()  # noqa: ASYNC240
            threads, kib = (int(re.search(rf"{name}:\s+(\d+)", status)[1]) for name in ("Threads", "VmRSS"))
            most.update(threads=max(most["threads"], threads), rss_mib=max(most["rss_mib"], kib // 1024))
            await asyncio.sleep(0.02)

    watching = asyncio.create_task(watch())
    try:
        began = _cpu_seconds(server)
        yield most
        most["cpu_seconds"] = round(_cpu_seconds(server) - began, 1)
    finally:
        watching.cancel()


def _cpu_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def message(path, body=b"", headers="", length=None):
    method = "POST" if body or length else "GET"
    headers += f"Content-Length: {length or len(body)}\r\n" if method == "POST" else ""
    return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}\r\n".encode() + body


@asynccontextmanager
async def line(server, source):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port, local_addr=(source, 0))
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


async def status(reader):
    """Of the answer, which is read to its end."""
    try:
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        await (reader.readexactly(int(length[1])) if length else reader.read())
    except (OSError, asyncio.IncompleteReadError):
        return "cut off"
    return int(head.split()[1])


async def ask(server, source, data):
    async with line(server, source) as (reader, writer):
        writer.write(data)
        return await status(reader)


async def at_once(server, sources, data):
    return Counter(await asyncio.gather(*(ask(server, source, data) for source in sources)))


async def anonymous_socket(server, source, kept: AsyncExitStack):
    """Its close code, or "open". It stays open as long as `kept`."""
    url, options = f"ws://127.0.0.1:{server.port}/socket/", {"proxy": None, "open_timeout": None, "ping_interval": None}
    try:
        socket = await connect(url, origin=server.url, local_addr=(source, 0), **options)
    except Exception as refusal:
        return getattr(getattr(refusal, "response", None), "status_code", "cut off")
    kept.callback(socket.transport.abort)
    with suppress(ConnectionClosed):
        await socket.recv()
        return "open"
    return socket.close_code
