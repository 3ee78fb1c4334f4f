"""An OpenAI-compatible chat endpoint, and the ways in which such endpoints differ."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from heartbeat.clients import http
from heartbeat.core.outcome import Failure
from heartbeat.core.secrets import excerpt
from heartbeat.settings.schema import Model

LONGEST_WAIT = 20
BACKOFF = (0.5, 1.5)  # seconds before the second and the third try
_HINTS = {
    401: "; check api_key",
    403: "; check api_key",
    404: "; check name, and base_url (most end in /v1)",
}
_COUNTS = ("prompt_tokens", "completion_tokens")
_FINISHED = ("", "stop", "end_turn", "eos", "eos_token", "stop_sequence")


class Answer(NamedTuple):
    text: str
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    fault: str = ""  # why it cannot be used, though its tokens were spent


class RateLimited(Failure):
    def __init__(self, reply: http.Reply) -> None:
        self.seconds = reply.retry_after
        sentence = f"it is rate limited, and asks to wait {self.seconds:.0f} s"
        super().__init__("model", sentence, _complaint(reply) or "")


def complete(
    model: Model,
    system: str,
    user: str,
    sampling: dict[str, float],
    quirks: set[str],
    time_left: Callable[[], float],
) -> Answer:
    """What the endpoint turns out to reject is added to `quirks`, for the caller to remember."""
    url = model.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    pauses = list(BACKOFF)
    while True:
        body = _body(model, system, user, sampling, quirks)
        reply = http.fetch(
            "model", "POST", url, time_left(), json=body, headers=http.bearer(model.api_key)
        )
        wait = reply.retry_after or next(iter(pauses), 0)
        if quirk := _rejected(reply, body) - quirks:
            quirks |= quirk
        elif _may_pass(reply) and pauses and wait <= min(LONGEST_WAIT, time_left() - 1):
            time.sleep(wait)
            pauses = [] if reply.retry_after else pauses[1:]
        elif _may_pass(reply) and reply.retry_after:
            raise RateLimited(reply)
        else:
            return _answer(reply)


def _may_pass(reply: http.Reply) -> bool:
    """An account that is out of credit is answered with 429 too."""
    is_busy = reply.status == 429 and b"insufficient_quota" not in reply.body
    return is_busy or (reply.status >= 500 and reply.status != 501)


def _body(
    model: Model, system: str, user: str, sampling: dict[str, float], quirks: set[str]
) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": model.name,
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
        "stream": False,
    }
    if model.max_tokens and "max_completion_tokens" not in model.extra:
        body["max_completion_tokens" if "max_tokens" in quirks else "max_tokens"] = model.max_tokens
    if model.sampling and "sampling" not in quirks:
        body |= sampling
    if "enable_thinking" in quirks:
        body["enable_thinking"] = False
    return body | dict(model.extra)


def _rejected(reply: http.Reply, body: dict[str, Any]) -> set[str]:
    complaint = reply.body.lower() if reply.status in (400, 422) else b""
    signs = {
        "sampling": "temperature" in body
        and (b"temperature" in complaint or b"top_p" in complaint),
        "max_tokens": "max_tokens" in body and b"max_completion_tokens" in complaint,
        "enable_thinking": b"enable_thinking" in complaint,
    }
    return {quirk for quirk, seen in signs.items() if seen}


def _answer(reply: http.Reply) -> Answer:
    data = reply.json
    choice = next(iter(http.objects(data.get("choices"))), {})
    if (complaint := _complaint(reply)) is not None:
        hint = _HINTS.get(reply.status, "")
        raise Failure("model", f"it answered HTTP {reply.status} with an error{hint}", complaint)
    if not isinstance(message := choice.get("message"), dict):
        raise Failure("model", "its answer is not a chat completion; check base_url")
    usage = data["usage"] if isinstance(data.get("usage"), dict) else {}
    asked, given = (
        count if isinstance(count := usage.get(name), int) else None for name in _COUNTS
    )
    content = message.get("content")
    if isinstance(content, list):
        parts = [part for part in http.objects(content) if part.get("type") == "text"]
        content = "".join(str(part.get("text", "")) for part in parts)
    # The reasoning fields are never read.
    return Answer(
        content if isinstance(content, str) else "", asked, given, _fault(choice, message)
    )


def _complaint(reply: http.Reply) -> str | None:
    """The provider's own words, wherever it puts them. None if it reports no error."""
    match reply.json:
        case {"error": error} | {"choices": [{"error": error}, *_]} if error:
            said = error.get("message", "") if isinstance(error, dict) else error
        case {"base_resp": {"status_code": code, "status_msg": said}} if code:  # MiniMax
            pass
        case _ if reply.ok:
            return None
        case {"message": said} | {"detail": said} | {"msg": said}:
            pass
        case _:
            said = "" if reply.is_page or reply.json else reply.body.decode(errors="replace")
    return excerpt(said, 300)


def _fault(choice: dict[str, Any], message: dict[str, Any]) -> str:
    if (finish := str(choice.get("finish_reason") or "").lower()) not in _FINISHED:
        hint = "; raise max_tokens, or turn its thinking off" if finish == "length" else ""
        return f"its answer was cut short ({finish[:40]}){hint}"
    return "it refused" if message.get("refusal") else ""
