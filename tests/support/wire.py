"""A small HTTP/1.1 server on loopback, in its own thread, that can also misbehave."""

import asyncio
import json
import threading
from dataclasses import dataclass, field


@dataclass
class Answer:
    body: object = ""  # text, bytes, or anything that JSON can hold
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Or "drop" (hang up instead), "torn" (half-way), "drip" (never end), "flood" (never end, fast).
    delivery: str = "whole"


class Server:
    """Subclasses define `async respond(method, path, headers, content) -> Answer`."""

    port = 0

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        assert ready.wait(30), "the server did not start"
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._talk, "127.0.0.1", self.port, backlog=1024)
        self.port = server.sockets[0].getsockname()[1]
        ready.set()
        await self._stop.wait()
        server.close()

    async def _talk(self, reader, writer):
        try:
            while await self._exchange(reader, writer):
                pass
        except (asyncio.IncompleteReadError, asyncio.CancelledError, OSError):
            pass
        finally:
            writer.close()

    async def _exchange(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {k.lower(): v.strip() for k, _, v in (line.partition(":") for line in lines)}
        content = await reader.readexactly(int(headers.get("content-length", 0)))
        answer = await self.respond(*first.split()[:2], headers, content)
        if answer.delivery == "drop":
            return False
        is_text = isinstance(answer.body, str)
        body = answer.body
        if not isinstance(body, bytes):
            body = (body if is_text else json.dumps(body)).encode()
        fields = {
            "content-type": "text/html" if is_text else "application/json",
            "content-length": 10**12 if answer.delivery in ("drip", "flood") else len(body),
            **answer.headers,
        }
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        writer.write(f"HTTP/1.1 {answer.status} Status\r\n{head}\r\n".encode())
        while answer.delivery == "drip":
            writer.write(b" ")
            await writer.drain()
            await asyncio.sleep(0.02)
        while answer.delivery == "flood":
            writer.write(b" " * 2**16)
            await writer.drain()
            await asyncio.sleep(0)
        writer.write(body[: len(body) // 2] if answer.delivery == "torn" else body)
        await writer.drain()
        return answer.delivery == "whole"
