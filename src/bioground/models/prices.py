"""What tokens cost, from the table that ships with genai-prices. Nothing is looked up online."""

from functools import cache
from typing import NamedTuple

from bioground.errors import InputError
from bioground.models.endpoint import Endpoint

BATCH_DISCOUNT = 0.5


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


def read_price(text: str) -> Price:
    try:
        price = Price(*map(float, text.split(",")))
    except (TypeError, ValueError):
        price = Price(-1, -1)
    if not (price.input >= 0 and price.output >= 0):
        raise InputError(f"{text!r} is not a price; give dollars for a million input and output tokens, such as 2.5,10")
    return price


@cache
def listed_price(endpoint: Endpoint) -> Price | None:
    """None if it is unknown, as it always is on a server of the user's own."""
    if not endpoint.provider:
        return None
    from genai_prices import Usage, calc_price

    try:
        cost = calc_price(Usage(input_tokens=1000, output_tokens=1000), endpoint.name, provider_id=endpoint.provider)
    except LookupError:
        return None
    return Price(1000 * float(cost.input_price), 1000 * float(cost.output_price))


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost >= 0.1 else f"${cost:.4f}"
