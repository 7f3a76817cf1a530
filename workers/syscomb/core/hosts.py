"""Names of hosts."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """By its spelling alone: what DNS says of another name may change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
