"""Receivers made of other people's libraries. Each prints its port, and then a line of JSON for what it gets.

receivers.py smtp plain|starttls|implicit
receivers.py https SECRET
"""

import asyncio
import email
import email.policy
import json
import ssl
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.smtp import SMTP, AuthResult
from standardwebhooks import Webhook, WebhookVerificationError


def tell(value):
    print(json.dumps(value), flush=True)


def tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    return context


class Mailbox:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 no such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = {name.lower(): str(value) for name, value in message.items()}
        tell({"to": envelope.rcpt_tos, "headers": headers, "body": message.get_content()})
        return "250 OK"


def authenticate(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"ann", b"open sesame"), handled=False)


async def smtp(mode):
    strict = {"require_starttls": True, "auth_required": True, "authenticator": authenticate}
    options = {"tls_context": tls(), **strict} if mode == "starttls" else {}
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(Mailbox(), hostname="localhost", **options),
        "127.0.0.1",
        0,
        ssl=tls() if mode == "implicit" else None,
    )
    tell(server.sockets[0].getsockname()[1])
    await server.serve_forever()


class Verifier(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        try:
            tell(Webhook(sys.argv[2]).verify(body, dict(self.headers)))
            self.send_response(204)
        except WebhookVerificationError:
            self.send_response(401)
        self.send_header("content-length", "0")
        self.end_headers()


if sys.argv[1] == "smtp":
    asyncio.run(smtp(sys.argv[2]))
else:
    https = HTTPServer(("127.0.0.1", 0), Verifier)
    https.socket = tls().wrap_socket(https.socket, server_side=True)
    tell(https.server_port)
    https.serve_forever()
