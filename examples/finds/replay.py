"""Replays a witness over plain sockets, without misstep. An adapter gives only the server's command."""

import contextlib
import os
import re
import secrets
import select
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import tomllib

QUIET_SECONDS = 0.5


@dataclass
class Server:
    port: int
    scratch: Path
    password: str


@contextlib.contextmanager
def started(adapter: Path, script: str) -> Iterator[Server]:
    settings = tomllib.loads(adapter.read_text())
    with tempfile.TemporaryDirectory() as scratch:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            server = Server(probe.getsockname()[1], Path(scratch), secrets.token_hex(8))
        values = {
            "port": str(server.port),
            "scratch": scratch,
            "run_token": server.password,
            "env.SERVER": script,
        }

        def fill(text: str) -> str:
            return re.sub(r"\$\{(.*?)\}", lambda hole: values[hole[1]], text)

        for name, text in settings.get("files", {}).items():
            (server.scratch / name).parent.mkdir(exist_ok=True)
            (server.scratch / name).write_text(fill(text))
        command = [fill(word) for word in settings["server"]["command"]]
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(
            command, cwd=adapter.parent, stdout=quiet, stderr=quiet, start_new_session=True
        )
        try:
            table = Path("/proc/net/udp" if "udp" in settings else "/proc/net/tcp")
            while f"0100007F:{server.port:04X} 00000000:0000" not in table.read_text():
                if process.poll() is not None:
                    raise RuntimeError(f"{command} ended with {process.returncode}")
                time.sleep(0.05)
            time.sleep(QUIET_SECONDS)  # libcoap answers no ping in its first moments
            yield server
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def ask(link: socket.socket, message: bytes) -> tuple[bytes, bool]:
    """All that comes until the server is quiet, and whether it has closed the connection."""
    reply = b""
    try:
        if message:
            link.sendall(message)
        link.settimeout(QUIET_SECONDS)
        while piece := link.recv(9999):
            reply += piece
    except TimeoutError:
        return reply, False
    except ConnectionError:
        pass
    return reply, True


def connect(server: Server) -> socket.socket:
    return socket.create_connection(("127.0.0.1", server.port))


def joined(names: list[str], closed: bool) -> str:
    return "+".join(names + ["CLOSED"] * closed) or "nothing"


def by_codes(server: Server, lines: list[str]) -> str:
    link = connect(server)
    select.select([link], [], [], 30)
    reply, _ = ask(link, b"")
    for line in lines:
        if reply.startswith(b"220") and b"TLS" in reply:
            trust = ssl.create_default_context(cafile=server.scratch / "cert.pem")
            link = trust.wrap_socket(link, server_hostname="127.0.0.1")
        reply, _ = ask(link, f"{line}\r\n".encode())
    return reply[:3].decode() or "SILENCE"


def smtp(server: Server, _: str, witness: list[str]) -> str:
    lines = {
        "HELO": "HELO client.test",
        "EHLO": "EHLO client.test",
        "MAIL": "MAIL FROM:<a@client.test>",
        "MAIL_size": "MAIL FROM:<a@client.test> SIZE=10",
        "RCPT": "RCPT TO:<b@server.test>",
        "RSET_now": "RSET now",
        "dot": ".",
    }
    return by_codes(server, [lines.get(name, name) for name in witness])


def ftp(server: Server, name: str, witness: list[str]) -> str:
    lines = {
        "USER": "USER anonymous" if name == "vsftpd" else "USER tester",
        "PASS": f"PASS {server.password}",
    }
    return by_codes(server, [lines.get(name, name) for name in witness])


def redis(server: Server, _: str, witness: list[str]) -> str:
    link = connect(server)
    for line in [f"AUTH {server.password}", *witness]:
        reply, _closed = ask(link, f"{line}{' key' * (line == 'WATCH')}\r\n".encode())
    return "executed" if reply.startswith(b"*") else reply[1:].split()[0].decode()


def websocket(server: Server, _: str, witness: list[str]) -> str:
    frames = {
        "first_bad_utf8": "01 81 00000000 ff",
        "text_and_close": "81 81 00000000 78 88 82 00000000 03e8",
        "long_ping_header": "89 fe 007e",
    }
    link = connect(server)
    ask(
        link,
        b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
    )
    for name in witness:
        reply, closed = ask(link, bytes.fromhex(frames[name]))
    names = []
    while reply:
        names.append("echo" if reply[0] == 0x81 else f"close_{int.from_bytes(reply[2:4])}")
        reply = reply[2 + reply[1] :]
    return joined(names, closed)


def coap(server: Server, _: str, witness: list[str]) -> str:
    messages = {
        "put_with_id_1": "40 03 0001 b1 61 ff 78",
        "ping": "40 00 0002",
        "critical_option": "40 01 0002 d0 0c",
        "version_2": "80 01 0002",
        "token_of_9": "49 01 0002 313233343536373839",
        "marker_without_data": "40 01 0002 ff",
        "reserved_class": "40 20 0002",
        "stray_response": "40 45 0002",
        "request_in_ack": "60 01 0002",
    }
    link = socket.socket(type=socket.SOCK_DGRAM)
    link.connect(("127.0.0.1", server.port))
    for name in witness:
        reply, _closed = ask(link, bytes.fromhex(messages[name]))
    if not reply:
        return "nothing"
    kind = ["CON", "NON", "ACK", "RST"][reply[0] >> 4 & 3]
    return f"{kind}_{reply[1] >> 5}.{reply[1] & 31:02}" if reply[1] else kind


def mqtt(server: Server, _: str, witness: list[str]) -> str:
    def packet(kind: int, body: bytes) -> bytes:
        return bytes([kind, len(body)]) + body

    packets = {
        "connect": packet(0x10, b"\0\4MQTT\4\4\0\0\0\1d\0\4will\0\4gone"),
        "connect_without_id": packet(0x10, b"\0\4MQTT\4\0\0\0\0\0"),
        "disconnect": packet(0xE0, b""),
        "subscribe_with_id_0": packet(0x82, b"\0\0\0\4news\0"),
        "publish_with_id_0": packet(0x32, b"\0\4news\0\0"),
        "publish_bad_utf8": packet(0x32, b"\0\5news\xff\0\1"),
        "ping_with_flags": packet(0xC1, b""),
    }
    names = {
        b"\x20\2\0\0": "connack",
        b"\x20\2\1\0": "connack_resumed",
        b"\x20\2\0\2": "connack_bad_id",
        b"\x40": "puback",
        b"\x90": "suback",
        b"\xd0": "pingresp",
    }
    watcher, closed = connect(server), True
    ask(watcher, packet(0x10, b"\0\4MQTT\4\2\0\0\0\1w"))
    ask(watcher, packet(0x82, b"\0\1\0\4will\0"))
    for name in witness:
        if closed:
            device = connect(server)
        reply, closed = ask(device, packets[name])
        seen, _closed = ask(watcher, b"")
    output = joined([name for start, name in names.items() if reply.startswith(start)], closed)
    return output + "+watcher:will" * (b"gone" in seen)


PROTOCOLS: dict[str, Callable[[Server, str, list[str]], str]] = {
    each.__name__: each for each in (smtp, ftp, redis, websocket, coap, mqtt)
}


def replay(protocol: str, name: str, adapter: Path, script: str, witness: list[str]) -> str:
    """What a freshly started server answers to the last input of `witness`."""
    with started(adapter, script) as server:
        return PROTOCOLS[protocol](server, name, witness)
