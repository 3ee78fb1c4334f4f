"""Machinery that must not reach a chat. Every repeat is bounded, so the time is linear."""

import re

from heartbeat.language.faults import Fault, Screen
from heartbeat.language.text import estimate_tokens, fold

URL = re.compile(r"(?:https?://|\bwww\.)[!#-;=?-~]{1,2000}", re.ASCII | re.I)
_CURRENCY = "元|块|美元|日元|欧元|dollars?|euros?|pounds?|yuan|yen|bucks|usd|eur|cny|rmb|gbp|jpy"
_SIGN = "[$¥€£₩₹]"
_AMOUNT = re.compile(
    rf"{_SIGN} ?(\d[\d,.]{{0,20}})|(?<![\d,.])(\d[\d,.]{{0,20}}) ?(?:{_CURRENCY})(?![a-z])"
)

# These match the text with its letter case kept and its links taken out.
_SHAPES = {
    Fault.TOOL_MARKUP: (
        r"<\||\|>|<｜|\[/?(?:TOOL_\w{1,20}|INST|SYS\w{0,10})\]|<<SYS>>|✿[A-Z]{2,10}✿|\bto=(?:functions|browser)\.",
        r"</[A-Za-z][\w:.-]{0,30}>|<[a-z]{1,20}[_:=][\w:.-]{1,40}[ >/]",
        r"<(?:!DOCTYPE|!doctype|html|think|thinking|script|img|invoke|tool|function|a href)\b",
        r"(?<! )<br\b|<br ?/?>(?! [a-z])",
        r"(?m:^ ?(?:Action(?: Input)?|Observation|Thought|Final Answer|"
        r"assistant|system|user|Assistant|Human|MEDIA):)",
        r"[{,] ?\"[^\"\n]{1,40}\" ?: ?[\"{\[\dtfn]|\{'\w{1,30}': |```",
        r"\[\[reply_to|\[CQ:|\[(?i:tool[ _](?:call|use|result)|calling)",
        r"\b[a-z]{2,20}[_.][a-z_.]{2,30}\((?:\)|\w{1,20} ?=|[\"'{])",
    ),
    Fault.TRACEBACK: (
        r"Traceback \(most|File \"[^\"\n]{1,200}\", line \d|"
        r"(?m:^\s{0,8}at \S[^\n]{0,200}:\d{1,6}\)?$)",
        r"Exception in thread",
        r"\b[A-Z]\w{0,40}(?:Error|Exception)(?:: |:\n|\()",
        r"(?m:^(?:panic|fatal(?: error)?|std(?:out|err)|npm ERR!?|ERROR|FATAL)[: ])",
        r"goroutine \d|command not found|No such file or directory|"
        r": Permission denied|Segmentation fault|panicked at",
        r"\bE(?:CONN[A-Z]{4,10}|NOENT|TIMEDOUT|ACCES|NOTFOUND|PIPE)\b|\[Errno -?\d",
        r"(?m:^(?i:exit (?:code|status)):? \d)|\[(?:ERROR|WARN|INFO|DEBUG)\]",
    ),
    Fault.LOCAL_PATH: (
        r"(?<![\w/.])(?:~|\$HOME|\.\.?)/[\w.-]|(?<![\w/])[A-Za-z]:[\\/]{1,2}[^\s/\\]",
        r"file://|%[A-Z]{4,15}%\\|\\\\\w{1,30}\\\w",
        r"(?<![\w/])/(?:home|Users|root|etc|var|tmp|usr|opt|srv|mnt|app|data|workspace|private|proc|Volumes)/\S",
        r"(?<![\w/.-])/?(?:[\w.-]{1,40}/){1,8}[\w.-]{1,60}\.(?:jsonl?|md|toml|ya?ml|db|sqlite|log|py|sh|env|txt)\b",
        r"\b(?:HEARTBEAT|SOUL|AGENTS|MEMORY)\.md",
    ),
    Fault.PLACEHOLDER: (
        r"\{\{|\}\}|\$\{|\{%|<%|\{[A-Za-z_\u4e00-\u9fff\d][\w .\u4e00-\u9fff]{0,30}\}|\{\}",
        r"%\(\w{1,30}\)s|(?<![\d\w])%[sd]\b|\[object Object\]",
        r"[\[<][A-Z]{2,20}[_ ][A-Z_ ]{2,40}[\]>]|\$[A-Z]{2,20}_[A-Z]|\$(?:USER|NAME|TOPIC)\b",
        r"__[A-Z_]{3,30}__|(?<![A-Za-z])X{3}(?![A-Za-z])",
    ),
}
_PHRASED = {
    Fault.PROVIDER_ERROR: Screen.PROVIDER_ERROR,
    Fault.PLACEHOLDER: Screen.PLACEHOLDER,
    Fault.REASONING: Screen.REASONING,
}


def find_leak(normal: str, folded: str) -> Fault | None:
    unlinked = URL.sub(lambda link: " " if "{" not in link[0] else link[0], normal)
    shaped = (
        fault
        for fault, shapes in _SHAPES.items()
        if re.search("|".join(shapes), unlinked, re.ASCII)
    )
    phrased = (fault for fault, rule in _PHRASED.items() if rule.find(URL.sub(" ", folded)))
    return next(shaped, None) or next(phrased, None)


def find_echo(folded: str, instructions: str) -> Fault | None:
    """A sentence of the instructions, word for word. What they quote is there to be said."""
    unquoted = re.sub(r'"(?:[^"\\\n]|\\.)*"', "\n", fold(instructions))
    sentences = (sentence.strip(" -[]{}") for sentence in re.split(r"[\n。]|\. ", unquoted))
    return (
        Fault.ECHO
        if any(estimate_tokens(one) >= 6 and one in folded for one in sentences)
        else None
    )


def find_invention(normal: str, prompt: str) -> Fault | None:
    """A link or an amount that the model was never given."""
    if _links(normal) - _links(prompt):
        return Fault.INVENTED_LINK
    # The prompt's dates and times are not amounts.
    facts = re.sub(r"\d{4}-\d\d-\d\d|\d\d?:\d\d", " ", prompt)
    given = {_number(digits) for digits in re.findall(r"\d[\d,.]{0,20}", facts)}
    said = URL.sub(" ", normal).lower()
    stated = {_number(match[1] or match[2]) for match in _AMOUNT.finditer(said)}
    signs = [set(re.findall(rf"{_SIGN}(?= ?\d)", text)) for text in (said, facts)]
    return Fault.INVENTED_AMOUNT if stated - given or (signs[1] and signs[0] - signs[1]) else None


def _links(text: str) -> set[str]:
    links = (link.rpartition("](")[2].rstrip(".,;:!?)]'/*_") for link in URL.findall(text))
    return {re.sub(r"^https?://", "", re.split(r"[,)](?![!-~])", link)[0]) for link in links}


def _number(digits: str) -> str:
    number = digits.rstrip(",.").replace(",", "")
    return number.rstrip("0").rstrip(".") if "." in number else number
