"""A small web shop on loopback: `python3 shop.py PORT`.

With SHOP_BUG=1 in its environment, it cancels a paid order without a refund.
"""

import json
import os
import re
import secrets
import sys
from dataclasses import dataclass, field
from http import HTTPStatus
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs


@dataclass
class Order:
    customer: str
    items: list[str] = field(default_factory=list)
    stage: str = "Open"

    def state(self) -> str:
        if self.stage == "Open":
            return "Filled" if self.items else "Empty"
        return self.stage

    def apply(self, method: str, part: str, body: str) -> bool:
        """Does what a request asks, and returns whether that is allowed now."""
        match method, part, self.stage:
            case "GET", "", _:
                pass
            case "POST", "/items", "Open":
                self.items.append(json.loads(body)["name"])
            case "DELETE", "/items", "Open":
                self.items.clear()
            case "POST", "/payment", "Open" if self.items:
                self.stage = "Paid"
            case "POST", "/shipment", "Paid":
                self.stage = "Shipped"
            case "POST", "/return", "Shipped":
                self.stage = "Refunded"
            case "DELETE", "", "Open":
                self.stage = "Cancelled"
            case "DELETE", "", "Paid":
                self.stage = "Cancelled" if os.getenv("SHOP_BUG") else "Refunded"
            case _:
                return False
        return True


customers: dict[str, str] = {}  # by session
orders: dict[str, Order] = {}  # by id


class Shop(BaseHTTPRequestHandler):
    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        cookies: SimpleCookie[str] = SimpleCookie(self.headers.get("Cookie", ""))
        cookie = cookies.get("session")
        customer = customers.get(cookie.value) if cookie else None
        if (self.command, self.path) == ("POST", "/login"):
            session = secrets.token_hex(8)
            customers[session] = parse_qs(body)["customer"][0]
            self.answer(HTTPStatus.OK, {}, session)
        elif customer is None:
            self.answer(HTTPStatus.UNAUTHORIZED, {})
        elif (self.command, self.path) == ("POST", "/orders"):
            number = secrets.token_hex(8)
            orders[number] = Order(customer)
            self.answer(HTTPStatus.CREATED, {"id": number})
        else:
            self.serve_order(customer, body)

    def serve_order(self, customer: str, body: str) -> None:
        path = re.fullmatch(r"/orders/(\w+)(.*)", self.path)
        order = orders.get(path[1]) if path else None
        if path is None or order is None or order.customer != customer:
            self.answer(HTTPStatus.NOT_FOUND, {})
        elif order.apply(self.command, path[2], body):
            self.answer(HTTPStatus.OK, {"state": order.state()})
        else:
            self.answer(HTTPStatus.CONFLICT, {})

    def answer(self, status: int, fields: dict[str, str], session: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if session:
            self.send_header("Set-Cookie", f"session={session}; HttpOnly")
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""

    do_GET = do_POST = do_DELETE = serve


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Shop).serve_forever()
