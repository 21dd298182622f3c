"""The names under which a server can be reached, given the address that it listens on."""

import ipaddress
import socket

import ifaddr

from cardgames.variables import bracketed

EVERYWHERE = ("0.0.0.0", "::")


def on_the_network(host: str) -> list[str]:
    """This machine's addresses that other devices could use."""
    if host not in EVERYWHERE:
        return []
    found = (ip.ip if isinstance(ip.ip, str) else ip.ip[0] for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [
        bracketed(str(address))
        for address in map(ipaddress.ip_address, dict.fromkeys(found))
        if not (address.is_loopback or address.is_link_local) and (address.version == 4 or host == "::")
    ]


def allowed(host: str) -> list[str]:
    """Never `*`, which would let any web page reach the site by pointing a name of its own at this machine."""
    name = socket.gethostname().lower()
    own_names = [name, f"{name.partition('.')[0]}.local"] if host in EVERYWHERE else []
    return [bracketed(host), *on_the_network(host), *own_names]
