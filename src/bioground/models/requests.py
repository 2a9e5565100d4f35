"""What is sent to a language model, and what comes back."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import jinja2

Role = Literal["system", "user", "assistant", "embed"]
Finish = Literal["stop", "length", "refusal", "rejected"]

_SYSTEM_ENDS = "\n---\n"


@dataclass(frozen=True, slots=True)
class Prompt:
    """`reply_tokens` is the usual length of a reply, and `later_tokens` that of the requests it leads to."""

    user: str
    system: str = ""
    reply_tokens: int = 100
    later_tokens: int = 0
    repeat: int = 0  # tells otherwise equal requests apart


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[tuple[Role, str], ...]
    schema: dict[str, Any] | None
    temperature: float | None
    max_tokens: int
    repeat: int

    @property
    def estimated_tokens(self) -> int:
        return estimate_tokens("".join(text for _, text in self.messages) + str(self.schema or "")) + 8 * len(
            self.messages
        )


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Finish = "stop"
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    batched: bool = False


def estimate_tokens(text: str) -> int:
    """A little high for English, so that limits hold for ids and other scripts too."""
    return round(len(text.encode()) / 3.5)


def fill(template: Path, *, reply_tokens: int = 100, later_tokens: int = 0, repeat: int = 0, **values: Any) -> Prompt:
    """A template is Jinja text. What stands above a line of `---` is the system prompt."""
    system, user = (part.render(**values).strip() for part in _parts(template))
    return Prompt(user, system, reply_tokens, later_tokens, repeat)


@cache
def _parts(template: Path) -> tuple["jinja2.Template", "jinja2.Template"]:
    import jinja2.sandbox

    from bioground.decoding import open_text

    with open_text(template) as file:
        # Split before filling, so that users' text cannot become the system prompt.
        text = "\n".join(file.read().splitlines())
    system, _, user = text.partition(_SYSTEM_ENDS) if _SYSTEM_ENDS in text else ("", "", text)
    environment = jinja2.sandbox.SandboxedEnvironment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(system), environment.from_string(user)
