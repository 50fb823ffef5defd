"""A relay on loopback that holds every byte back, as a distant network would.

Chromium's own throttling only sets a least time for a request, which would hide a slow server's share.
"""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tests.helpers import free_port


@contextmanager
def slow_link(port: int, round_trip: float) -> Iterator[str]:
    """The address at which the server on `port` is `round_trip` seconds away."""
    near_port, listening, done = free_port(), threading.Event(), threading.Event()

    async def connect(near_in: asyncio.StreamReader, near_out: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):
            far_in, far_out = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(
                _carry(near_in, far_out, round_trip / 2), _carry(far_in, near_out, round_trip / 2)
            )

    async def relay() -> None:
        server = await asyncio.start_server(connect, "127.0.0.1", near_port)
        listening.set()
        await asyncio.to_thread(done.wait)
        server.close()

    thread = threading.Thread(target=asyncio.run, args=[relay()])
    thread.start()
    try:
        listening.wait()
        yield f"http://127.0.0.1:{near_port}"
    finally:
        done.set()
        thread.join()


async def _carry(source: asyncio.StreamReader, target: asyncio.StreamWriter, delay: float) -> None:
    on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def take() -> None:
        with suppress(ConnectionError):
            while data := await source.read(2**16):
                on_the_way.put_nowait((time.monotonic() + delay, data))
        on_the_way.put_nowait((time.monotonic() + delay, b""))

    async def hand_over() -> None:
        while True:
            due, data = await on_the_way.get()
            await asyncio.sleep(due - time.monotonic())
            if not data or target.is_closing():
                return
            target.write(data)

    try:
        await asyncio.gather(take(), hand_over())
    finally:
        target.close()
