"""Everything that the doctor can find. The label names the check."""

from enum import StrEnum, auto

from heartbeat.core.remarks import Code


class Level(StrEnum):
    OK = auto()
    WARN = auto()
    FAIL = auto()


OK, WARN, FAIL = Level


class Finding(Code):
    def __init__(self, label: str, level: Level, english: str, fix: str = "") -> None:
        super().__init__(label, english)
        self.level = level
        self.fix = fix

    SETTINGS_VALID = "settings", OK, "{path} is valid"
    SWITCHED_OFF = "settings", WARN, "it is switched off", "set enabled = true, and unset HEARTBEAT"
    NO_SETTINGS = (
        "settings",
        WARN,
        "there is no {path}, so the defaults apply",
        "run `heartbeat init`",
    )
    SHELL_VARIABLE = (
        "settings",
        WARN,
        "{name} is set in this shell, where cron cannot see it",
        "add it to .env",
    )

    NO_VOICE = (
        "settings",
        WARN,
        "[voice] has no effect, since {channel} carries no audio",
        "remove it, or use a channel that does",
    )
    UNUSED_MODEL = (
        "settings",
        WARN,
        "[models.{name}] has no effect, since nothing names it",
        "call it default, or name it in a topic or a fallback",
    )
    UNUSED_WORKING_HOURS = (
        "settings",
        WARN,
        "timing.working_hours has no effect but under the score policy",
        "use limits.active_hours",
    )
    UNUSED_MATERIAL = (
        "settings",
        WARN,
        "[search] has no effect while small_talk is off",
        "remove it, or set limits.small_talk = true",
    )
    UNUSED_PROXY = (
        "settings",
        WARN,
        "{name} has no effect in a person's .env",
        "move it to the home's own .env",
    )

    PRIVATE = "permissions", OK, "private to the owner"
    SHARED = "permissions", WARN, "others can open {paths}", "chmod -R go= {folder}"
    LOCKED = (
        "permissions",
        FAIL,
        "{path} cannot be written",
        "chown it to the user whose cron runs it",
    )
    UNREADABLE_FILE = "files", FAIL, "{error}"

    ZONE = "zone", OK, "{zone}, where it is {time}"
    DOUBTFUL_ZONE = (
        "zone",
        WARN,
        "{zone}, where it is {time}",
        "if that is not the user's time: heartbeat config set timezone Area/City",
    )
    NO_PROGRAM = (
        "programs",
        FAIL,
        "{program} is missing or not executable",
        "install it, or give its path",
    )

    LAST_TICK = "cron", OK, "the last tick was {ago} ago"
    NO_TICK = "cron", OK, "no tick has been logged"
    TICKING = "cron", OK, "installed; {ticked}"
    JUST_INSTALLED = "cron", OK, "installed; {ticked} yet"
    BY_TIMER = "cron", OK, "a systemd timer runs it; {ticked}"
    TIMER_SILENT = (
        "cron",
        WARN,
        "there is a systemd timer, but it is not ticking: {ticked}",
        "run `systemctl --user enable --now heartbeat.timer`",
    )
    TICK_FAILED = "last tick", WARN, "a tick failed {ago} ago: {error}", "see `heartbeat why`"
    NO_CRON = "cron", WARN, "{error}; {ticked}", "check whatever runs `heartbeat run`"
    NOT_INSTALLED = "cron", WARN, "not in the crontab; {ticked}", "run `heartbeat cron install`"
    PEOPLE_MISSING = (
        "cron",
        WARN,
        "the crontab has no line for the people",
        "run `heartbeat cron install` again",
    )
    SLOW_TICK = (
        "punctuality",
        WARN,
        "the crontab's line can make a reminder or a reply up to {gap} late",
        "run `heartbeat cron install --schedule '* * * * *'`",
    )
    NOT_TICKING = (
        "cron",
        FAIL,
        "installed but not ticking: {ticked}",
        "start the cron service, and try the crontab's command by hand",
    )

    HEARD = "sources", OK, "the user was last heard {ago} ago"
    NEVER_HEARD = (
        "sources",
        WARN,
        "the user has never been heard, so it cannot tell when they are talking",
        "write to the assistant once",
    )
    NO_SOURCE = (
        "sources",
        WARN,
        "the user has never been heard, so it cannot tell when they are talking",
        "add [[sources]], or call `heartbeat heard`",
    )
    SOURCE_BROKEN = (
        "sources",
        FAIL,
        "{error}",
        "mend it in [[sources]]; until then only reminders, alerts and the safety message go out",
    )

    NOT_ANSWERING = (
        "replies",
        WARN,
        "requests that are heard on {source} are not confirmed",
        "if nobody else answers there: heartbeat config set sources.{number}.answer true",
    )
    OPEN_TOPIC = (
        "replies",
        WARN,
        "anyone could write to the ntfy topic, so only buttons, quiet and risk count there",
        "set a token, or a name such as {topic}",
    )

    NO_MATERIAL = (
        "material",
        OK,
        "none, so small talk has no news; [search] or feeds under [news] would give it some",
    )
    MATERIAL = "material", OK, "{source} gave {count} fresh items"
    STALE_MATERIAL = "material", WARN, "{source} gave no fresh, dated item", "check its address"
    MATERIAL_BROKEN = "material", WARN, "{error}", "mend it in [search], [news] or [topics]"
    NO_MODEL = "model", OK, "none; messages are worded offline"
    MODEL_ANSWERS = "model", OK, "{name} answers"
    MODEL_HELD = "model", WARN, "{error}", "see [models.{name}]"
    MODEL_BROKEN = "model", FAIL, "{error}", "see [models.{name}]"

    CHANNEL = "channel", OK, "{channel}; `doctor --send-test` proves delivery"
    CONSOLE = "channel", WARN, "console, which nobody sees under cron", "set a real [channel]"
    CHANNEL_BROKEN = (
        "channel",
        FAIL,
        "{channel}: {error}",
        "mend [channel], then run `doctor --send-test`",
    )

    PROMISE_WAITS = "concerns", OK, "{key}: {why}"
    PROMISE_MISSED = (
        "concerns",
        WARN,
        "{key}: {why}",
        "see `heartbeat concern list --all`; `concern done {key}` clears it",
    )
    COMMAND_TROUBLE = "concerns", WARN, "{error}", "mend the command in [concerns]"

    DELIVERED = "receipt", OK, "delivered by {channel}"
    TEST_WHILE_DRY = "receipt", WARN, "a dry run sends nothing"
    TEST_WHILE_OFF = (
        "receipt",
        FAIL,
        "nothing is sent while it is switched off",
        "set enabled = true",
    )
    NOT_DELIVERED = "receipt", FAIL, "{error}", "mend [channel]"
    MESSAGE_ID = "message id", OK, "{id}"
    NO_MESSAGE_ID = "message id", WARN, "{channel} gave none"
    NO_INBOUND = "no inbound", OK, "no inbound message in the last {window}"
    INBOUND_UNREAD = "no inbound", WARN, "not shown, since a source cannot be read"
    INBOUND_UNKNOWN = (
        "no inbound",
        WARN,
        "no inbound message is known, but no source is set",
        "add [[sources]]",
    )
    RECENT_INBOUND = (
        "no inbound",
        WARN,
        "the user wrote {ago} ago, so it may have passed as a reply",
        "test again after {window} of silence",
    )
