"""What a service has been asked for, and what that costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError

_MILLION = 1_000_000
_PROBE_TOKENS = 1000  # few enough to be in any model's lowest band of prices
_ASCII_PER_TOKEN = 3.8
_TOKENS_PER_OTHER_BYTE = 0.25  # of UTF-8: 0.5 for a Cyrillic letter, and 0.75 for a Han character


@dataclass(slots=True)
class Usage:
    """What one engine, or the judge, has done."""

    texts: int = 0  # that it answered
    characters: int = 0  # that it was sent, retries included, since a service may bill them all
    cached: int = 0  # texts that the cache had
    calls: int = 0  # retries included
    seconds: float = 0.0  # during which it had work
    failures: int = 0  # texts without an answer
    first_error: str | None = None
    was_left_out: bool = False  # for a while, because of its key, its quota or many failures
    was_locked_out: bool = False  # by its key, its quota or its address
    retried: int = 0  # texts that it was sent once more
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None if the price is unknown

    @property
    def failed(self) -> bool:
        """Whether it failed for the whole run: it was locked out, or was asked and gave no answer."""
        return self.was_locked_out or (self.failures > 0 and not self.texts and not self.cached)


def total_usage(usages: Sequence[Usage]) -> Usage:
    counts: dict[str, Any] = {
        each.name: sum(getattr(own, each.name) for own in usages) for each in fields(Usage) if each.type is int
    }
    costs = [each.cost for each in usages]
    return Usage(**counts, cost=None if None in costs else sum(filter(None, costs)))


class Price(NamedTuple):
    """US dollars for a million."""

    input_tokens: float = 0.0
    output_tokens: float = 0.0
    characters: float = 0.0

    def of(self, usage: Usage) -> float:
        return sum(price * getattr(usage, name) for name, price in self._asdict().items()) / _MILLION


@lru_cache(maxsize=64)
def listed_price(model: str, url: str) -> Price | None:
    """From genai-prices' bundled list: that of the provider at this address, or else of the model's maker."""
    import genai_prices

    for provider_url in url, None:
        try:
            tokens = genai_prices.Usage(input_tokens=_PROBE_TOKENS, output_tokens=_PROBE_TOKENS)
            found = genai_prices.calc_price(tokens, model, provider_api_url=provider_url)
        except LookupError:
            continue
        return Price(*(float(each * _MILLION / _PROBE_TOKENS) for each in (found.input_price, found.output_price)))
    return None


def count_tokens(text: str) -> int:
    """A guess, for estimates and for servers that report none. No tokeniser is at hand for a hosted model."""
    plain = len(text.encode("ascii", errors="ignore"))
    return round(plain / _ASCII_PER_TOKEN + (len(text.encode(errors="replace")) - plain) * _TOKENS_PER_OTHER_BYTE)


def check_usage(usage: Mapping[str, Usage]) -> None:
    if failed := [name for name, each in usage.items() if each.failed]:
        raise SyscombError(
            f"the results lack {', '.join(failed)}, which failed for the whole run; "
            "mend the causes above, or take that out of the engines file"
        )
