"""Which user of this machine is at the other end of a TCP connection.

Linux answers that for one socket through netlink, as sock_diag(7) describes. Reading
/proc/net/tcp, as psutil does, lists every socket and takes longer than a whole prediction.
"""

import os
import socket
import struct
import sys
from contextlib import suppress

Address = tuple[str, int]

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_ALL_STATES = 0xFFFF_FFFF
_NO_COOKIE = 0xFFFF_FFFF_FFFF_FFFF
_TCP_LISTEN = 10

_ENDS = struct.Struct("!HH16s16s")
"""The layout of a socket's own port, its peer's port, and their two addresses."""
_DIAG_REQUEST = struct.Struct(f"=IHH8x BB2xI {_ENDS.size}s4xQ")
"""The netlink header's length, type and flags; family, protocol and states; ends and cookie."""
_DIAG_REPLY = struct.Struct("=4xH10x xB2x 48x12x II")
"""The netlink header's type, and then the socket's state, user and inode."""


def calling_user(client: Address, server: Address) -> int | None:
    """Return the id of the user whose open socket connects `client` to `server`, or None.

    Two answers of the kernel count as unknown. Where no connection matches, it describes a listener
    on the client's port. And a socket that has been closed has no inode, and may appear as root's.
    """
    try:
        answer = _describe_socket(client, server)
        kind, state, user, inode = _DIAG_REPLY.unpack_from(answer)
    except (OSError, struct.error):
        return None
    is_connection = kind == _SOCK_DIAG_BY_FAMILY and state != _TCP_LISTEN
    return int(user) if is_connection and inode else None


def can_tell_users_apart() -> bool:
    """Return whether this system says who owns a socket, by trying a loopback connection."""
    with (
        suppress(OSError),
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        return calling_user(client.getsockname(), server.getsockname()) == os.geteuid()
    return False


def _describe_socket(own: Address, peer: Address) -> bytes:
    """Ask the kernel about the TCP socket from `own` to `peer`, and return its raw reply.

    It raises `OSError` on any system but Linux.
    """
    if sys.platform != "linux":
        raise OSError("Only Linux has netlink.")
    family = socket.AF_INET6 if ":" in own[0] else socket.AF_INET
    ends = _ENDS.pack(own[1], peer[1], *(socket.inet_pton(family, end[0]) for end in (own, peer)))
    header = (_DIAG_REQUEST.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST)
    query = (family, socket.IPPROTO_TCP, _ALL_STATES, ends, _NO_COOKIE)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_DIAG_REQUEST.pack(*header, *query))
        return kernel.recv(4096, socket.MSG_DONTWAIT)  # The kernel answers before `send` returns.
