"""Where a model's name leads."""

import ipaddress
import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from bioground.errors import InputError

# The only key that is sent to an address of the user's own.
OWN_KEY_VARIABLE = "BIOGROUND_API_KEY"

_REASONING = re.compile(r"(?:^|/)(?:o\d|gpt-[5-9](?!.*chat))")
_ADDRESS_VARIABLES = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL", "azure": "AZURE_OPENAI_ENDPOINT"}


@dataclass(frozen=True, slots=True)
class Endpoint:
    """With neither a provider nor an address, a model can be reached only through batch files."""

    provider: str
    name: str
    address: str

    @classmethod
    def of(cls, model: str, base_url: str | None) -> "Endpoint":
        if not (model := model.strip()):
            raise InputError("the model has no name")
        if base_url:  # then a colon is part of the name, as in llama3:8b
            return cls("", model, _checked(base_url))
        provider, _, name = model.partition(":") if ":" in model else ("", "", model)
        address = (
            os.environ.get(_ADDRESS_VARIABLES.get(provider, f"{provider.upper()}_BASE_URL"), "") if provider else ""
        )
        return cls(provider, name, address.rstrip("/"))

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.provider else self.name

    @property
    def reasons(self) -> bool:
        """OpenAI's reasoning models refuse a temperature, and spend tokens before they answer."""
        return bool(_REASONING.search(self.name))

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.address).hostname or "")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.username or parts.query:
        raise InputError(f"the model's address must not hold a password or a query; put the key in {OWN_KEY_VARIABLE}")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("the model's address must look like http://localhost:8000/v1")
    return address.rstrip("/").removesuffix("/chat/completions") + "/v1" * (parts.path in ("", "/"))


def without_secrets(text: str) -> str:
    """Servers sometimes repeat a key in an error."""
    for secret in _secrets():
        text = text.replace(secret, "[key]")
    return text


def _secrets() -> list[str]:
    values = (os.environ[name].strip() for name in os.environ if name.endswith(("_KEY", "_TOKEN")))
    return [value for value in values if len(value) >= 8]
