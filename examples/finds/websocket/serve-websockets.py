#!/usr/bin/python3
"""Usage: serve-websockets.py PORT"""

import asyncio
import sys

from websockets.server import WebSocketServerProtocol, serve


async def echo(peer: WebSocketServerProtocol) -> None:
    async for message in peer:
        await peer.send(message)


async def main() -> None:
    async with serve(echo, "127.0.0.1", int(sys.argv[1]), ping_interval=None):
        await asyncio.Future()


asyncio.run(main())
