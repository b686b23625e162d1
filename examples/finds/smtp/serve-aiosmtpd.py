#!/usr/bin/python3
"""Usage: serve-aiosmtpd.py PORT FOLDER_OF_CERTIFICATE"""

import asyncio
import ssl
import sys

from aiosmtpd.handlers import Sink
from aiosmtpd.smtp import SMTP

port, folder = sys.argv[1:]
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(f"{folder}/cert.pem", f"{folder}/key.pem")


async def serve() -> None:
    def session() -> SMTP:
        return SMTP(Sink(), hostname="server.test", tls_context=tls)

    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", int(port))
    await server.serve_forever()


asyncio.run(serve())
