"""A chat in which nobody else answers: a transcript that the user writes to, and a webhook."""

from tests.support.listening import JSONL, NO_QUESTIONS, append, at, row

SILENT = "[timing]\ncoefficient = 0\n"


class Chat:
    def __init__(self, hb, webhook, *tables, source="answer = true\n", head=""):
        self.hb, self.webhook = hb, webhook
        hb.configure("\n".join([head, JSONL + source, webhook.settings, *(tables or (SILENT, NO_QUESTIONS))]))
        (hb.home / "chat.jsonl").touch()
        hb("probe", now=at("08:00"), code=0)  # Words from before a source's first read get no reply.

    def tick(self, time, day=0):
        """What went out on that tick, if anything did."""
        before = len(self.webhook.texts())
        assert self.hb("run", now=at(time, day)).code < 2
        return "\n".join(self.webhook.texts()[before:])

    def write(self, words, time, day=0):
        append(self.hb.home / "chat.jsonl", row(words, time, day))

    def say(self, words, time, day=0):
        """The user writes, and the tick of that minute follows."""
        self.write(words, time, day)
        return self.tick(time, day)

    def reminders(self, time="12:30", day=0):
        listed = self.hb.json("status", now=at(time, day))["reminders"]
        return [(one["title"], one["at"]) for one in listed]
