"""One module for each source. Its read(source, poll) gives new turns and moves the cursors."""

from collections.abc import Iterator

from heartbeat.core.tick import Tick
from heartbeat.core.tuples import NamedTuple
from heartbeat.core.values import Turn
from heartbeat.settings import sources
from heartbeat.store.home import Home
from heartbeat.store.journal import Journal


class Poll(NamedTuple):
    """One reading of one source."""

    home: Home
    tick: Tick
    journal: Journal
    cursors: dict[str, str]  # where it stopped last time; the source changes them in place


def turns_of(source: sources.Source, poll: Poll) -> Iterator[Turn]:
    """Transcripts are read on every tick, so they load nothing that the others need."""
    if isinstance(source, sources.HermesSource):
        from heartbeat.listen.sources import hermes

        return hermes.read(source, poll)
    if isinstance(source, sources.JsonlSource | sources.OpenClawSource):
        from heartbeat.listen.sources import jsonl, openclaw

        if isinstance(source, sources.JsonlSource):
            return jsonl.read(source, poll)
        return openclaw.read(source, poll)
    from heartbeat.listen.sources import command, feishu, ntfy, onebot, telegram

    match source:
        case sources.CommandSource():
            return command.read(source, poll)
        case sources.FeishuSource():
            return feishu.read(source, poll)
        case sources.NtfySource():
            return ntfy.read(source, poll)
        case sources.OneBotSource():
            return onebot.read(source, poll)
        case sources.TelegramSource():
            return telegram.read(source, poll)
    raise TypeError(f"nothing reads {type(source).__name__}")
