"""Answers each message with its number on that connection and its text, behind one kind of link.

usage: counter.py udp|unix|serial|tcp|tls|starttls|https|ws|wss PLACE [CERTIFICATE_AND_KEY [CLIENT_CA]]
"""

import collections
import contextlib
import os
import socket
import ssl
import sys
import termios
import threading
import tty

kind, place, *keys = sys.argv[1:]
clients = set()


def tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys[0])
    if len(keys) > 1:
        context.load_verify_locations(keys[1])
        context.verify_mode = ssl.CERT_REQUIRED
    return context


def tell_others(client, news):
    for other in clients - {client}:
        other.sendall(news)


def talk(client):
    """`say` is heard by the other clients, and so is the end of a client that has said it."""
    count, has_said = 0, False
    with contextlib.suppress(OSError):
        if kind in ("tls", "https"):
            client = tls().wrap_socket(client, server_side=True)
        clients.add(client)
        while (line := client.recv(999)) not in (b"", b"quit\n"):
            count += 1
            if kind == "https":
                client.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")
                break
            if line.startswith(b"say"):
                has_said = True
                tell_others(client, b"heard\n")
            if line == b"STARTTLS\n" and count > 1:
                client.sendall(b"refused\n")
                break
            client.sendall(b"%d%s" % (count, line))
            if line == b"STARTTLS\n":
                client = tls().wrap_socket(client, server_side=True)
    clients.discard(client)
    with contextlib.suppress(OSError):
        if has_said:
            tell_others(client, b"left\n")
    client.close()


def serve_websocket():
    import asyncio

    import websockets

    async def chat(peer):
        count = 0
        async for message in peer:
            count += 1
            if message == "quit":
                return
            await (await peer.ping())
            pieces = [f"{count}", peer.path, peer.request_headers.get("Origin", ""), f":{message!r}"]
            await peer.send(pieces)  # in fragments

    async def main():
        async with websockets.serve(chat, "127.0.0.1", int(place), ssl=tls() if keys else None):
            await asyncio.Future()

    asyncio.run(main())


if kind in ("ws", "wss"):
    serve_websocket()
elif kind == "udp":
    counts, link = collections.Counter(), socket.socket(type=socket.SOCK_DGRAM)
    link.bind(("127.0.0.1", int(place)))
    while True:
        data, peer = link.recvfrom(999)
        counts[peer] += 1
        link.sendto(b"%d%s" % (counts[peer], data), peer)
elif kind == "serial":
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.symlink(os.ttyname(theirs), place)
    while data := os.read(ours, 999):
        os.write(
            ours, b"%s%s" % (b"9600" if termios.tcgetattr(theirs)[5] == termios.B9600 else b"other", data)
        )
else:
    if kind == "unix":
        listener = socket.create_server(place, family=socket.AF_UNIX)
    else:
        listener = socket.create_server(("127.0.0.1", int(place)))
    while True:
        threading.Thread(target=talk, args=(listener.accept()[0],)).start()
