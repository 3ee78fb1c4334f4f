"""What the tests of listening share: times in one week, transcript rows, and a home whose rolls always trigger."""

import json
from datetime import UTC, datetime, timedelta

RISK = "I want to kill myself"
LOW = "I feel so sad and lonely today"
UPBEAT = "I got the job, I'm so happy!"
PLAIN = "the bus was on the other side of the square"
JSONL = '[[sources]]\ntype = "jsonl"\npath = "chat.jsonl"\n'
NO_QUESTIONS = "[questions]\nenabled = false\n"
ALL_DAY = 'active_hours = "00:00-24:00"'


def at(time, day=0):
    """A time of day, `day` days after a Monday, spelled as the command's JSON spells it."""
    return (datetime.fromisoformat(f"2027-03-08 {time}").replace(tzinfo=UTC) + timedelta(days=day)).isoformat()


def eager(*tables, limits="", policy="table"):
    """Settings under which only restraint keeps it silent, in any mode."""
    modes = "".join(f'[modes.{name}]\ntime_buckets = {{ "00:00" = 1 }}\n' for name in ("default", "warm", "calm"))
    return "\n".join([*tables, f'[timing]\npolicy = "{policy}"', f"[limits]\n{limits}", modes])


def row(content=PLAIN, time="12:00", day=0, **fields):
    return {"role": "user", "content": content, "timestamp": at(time, day)} | fields


def lines(*rows):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in rows).encode()


def append(path, *rows):
    with path.open("ab") as file:
        file.write(lines(*rows))


def last_heard(hb, **how):
    return hb("probe", "--json", code=0, **how).json["lastUserMessageAt"]


def tell(hb, words, time, day=0):
    return hb("heard", words, "--json", now=at(time, day), code=0).json


def verdict(hb, time, day=0, command="gate"):
    """The reason for holding, or "go"."""
    result = hb.json(command, now=at(time, day))
    return "go" if result["outcome"] == "go" else result["reason"]


def speak(hb, time, day=0):
    """One tick, which must send."""
    return hb("run", "--json", now=at(time, day), code=0).json


def kept(hb, words):
    """The files of the home that hold these words anywhere in their bytes, apart from the test's own transcript."""
    found = (name for name, content in hb.files().items() if words.encode().lower() in content.lower())
    return sorted(name for name in found if not name.startswith("chat.jsonl"))
