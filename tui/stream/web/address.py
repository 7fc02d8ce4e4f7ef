"""Where the page is served, and the names under which a browser may ask for it."""

import errno
import getpass
import os
import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from rules.refusal import Message, Refusal

LOOPBACK = "127.0.0.1"
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_REASONS = {errno.EADDRINUSE: "port-taken", errno.EACCES: "port-forbidden", errno.EADDRNOTAVAIL: "not-this-machine"}


class Address(NamedTuple):
    host: str  # as the GM gave it
    ip: str
    port: int

    def answers_to(self, host_header: str) -> bool:
        """Another site can point its own name at this machine, so an unknown name is refused.

        The port is not compared, since `ssh -L` may bring the page to any other.
        """
        if not (match := _HOST_HEADER.fullmatch(host_header.lower())):
            return False
        name, is_shared = match[1] or match[2], not ip_address(self.ip).is_loopback
        if ip := _as_ip(name):
            return ip.is_loopback or is_shared
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        return name in ("localhost", self.host.lower()) or (is_shared and name in (machine, short, f"{short}.local"))

    def directions(self) -> Message:
        """How to reach the page: from here, and through SSH."""
        # An SSH login knows the address and port by which the GM's own computer reaches this one.
        login = os.environ.get("SSH_CONNECTION", "").split()
        machine, ssh_port = login[2:] if len(login) == 4 else (socket.gethostname(), "22")
        is_everywhere = ip_address(self.ip).is_unspecified
        return Message(
            "serve.directions",
            url=f"http://{_bracketed(machine if is_everywhere else self.host)}:{self.port}/",
            tunnel=f"{self.port}:{'localhost' if is_everywhere else _bracketed(self.ip)}:{self.port}",
            ssh_port=ssh_port if ssh_port != "22" else None,
            user=_user(),
            machine=machine,
            port=self.port,
            shared=not ip_address(self.ip).is_loopback,
        )


def listen(host: str, port: int) -> tuple[socket.socket, Address]:
    """Port 0 takes any free one."""
    try:
        # IPv4 sorts first: a name that has both is more surely reached by it.
        family, *_, where = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda found: found[0])
        listener = socket.create_server(where, family=family, dualstack_ipv6=where[0] == "::")
    except (socket.gaierror, ValueError):
        raise Refusal("serve.not-this-machine", host=host) from None
    except OSError as error:
        reason = _REASONS.get(error.errno or 0, "cannot-listen")
        raise Refusal(f"serve.{reason}", host=host, port=port, detail=os.strerror(error.errno or 0)) from None
    return listener, Address(host, *listener.getsockname()[:2])


def _as_ip(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # an account with no name, as in some containers
        return ""
