"""This machine's addresses on its networks. They are asked of the system, and nothing is sent."""

from ipaddress import IPv4Address

import ifaddr

_OUT_OF_REACH = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman")
_TUNNELS = ("tun", "tap", "utun", "wg", "tailscale", "zt")


def own_addresses() -> list[str]:
    """Gives the IPv4 addresses by which a phone might reach this machine, the likeliest first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for address in [IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4]:
            if not (address.is_loopback or address.is_link_local or adapter.name.startswith(_OUT_OF_REACH)):
                ranks[str(address)] = (adapter.name.startswith(_TUNNELS), not address.is_private)
    return sorted(ranks, key=ranks.__getitem__)
