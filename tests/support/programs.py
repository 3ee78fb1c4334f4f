"""Stand-ins for other programs: `crontab`, `openclaw` and a user's own sender."""

import json
import sys

from tests.support.platforms import SECRET, USER, Channel, Shown


def install(hb, name, script):
    """Puts it on a PATH that holds stand-ins alone, so that the real program can never be reached."""
    path = hb.home.parent / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    hb.variables["PATH"] = str(path.parent)
    return path


_CRONTAB = """#!/bin/sh
if [ -e "$0.denied" ]; then echo "You are not allowed to use this program" >&2; exit 1; fi
if [ "$1" = -l ]; then
    [ -e "$0.table" ] && exec /bin/cat "$0.table"
    echo "no crontab for first" >&2; exit 1
fi
if [ -e "$0.rejects" ]; then echo "errors in crontab file, can't install." >&2; exit 1; fi
/bin/cat "$1" > "$0.table"
"""


class Crontab:
    def __init__(self, hb):
        self.program = install(hb, "crontab", _CRONTAB)
        self.table = self.program.with_suffix(".table")

    def lines(self):
        return self.table.read_text().splitlines() if self.table.exists() else []

    def become(self, state):
        """Either "denied" or "rejects"."""
        self.program.with_suffix(f".{state}").touch()


_RECORDER = """#!{python} -IS
import json, os, sys, time
told = json.load(open(__file__ + ".told"))
audio = os.environ.get("HEARTBEAT_AUDIO")
call = dict(arguments=sys.argv[1:], stdin=sys.stdin.buffer.read().decode(), variables=dict(os.environ), **told)
call["audio"] = open(audio, "rb").read().hex() if audio else ""
with open(__file__ + ".calls", "a") as calls:
    print(json.dumps(call), file=calls)
print(told["out"], flush=True)
print(told["err"], file=sys.stderr, flush=True)
time.sleep(told["sleep"])
sys.exit(told["code"]) if told["code"] >= 0 else os.kill(os.getpid(), -told["code"])
"""


class Program(Channel):
    """It records each call, then prints and exits as `fault` says."""

    def __init__(self, hb, serve):
        self.hb, self.url = hb, serve("").url
        self.program = install(hb, self.name, _RECORDER.format(python=sys.executable))
        self.fault = None
        self.configure()

    def _tell(self, fault):
        told = {"out": "", "err": "", "code": 0, "sleep": 0, "arrives": False} | self.faults[fault]
        self.program.with_suffix(".told").write_text(json.dumps(told))

    fault = property(fset=_tell)

    @property
    def attempts(self):
        calls = self.program.with_suffix(".calls")
        return [json.loads(line) for line in calls.read_text().splitlines()] if calls.exists() else []


class Command(Program):
    type, name, recipient, gives_ids = "command", "deliver", USER, False

    @property
    def faults(self):
        return {
            None: {"arrives": True},
            "error": {"code": 1, "err": "not taken"},
            "echo": {"code": 1, "err": f"rejected {SECRET}"},
            "hang": {"arrives": True, "sleep": 30},
            "drop": {"arrives": True, "code": -9},
        }

    def keys(self):
        self.hb.configure(f"SENDER_TOKEN={SECRET}\n", ".env")
        return {"command": [self.name, USER]}

    @property
    def shown(self):
        calls = [call for call in self.attempts if call["arrives"]]
        return [Shown(call["arguments"][0], call["stdin"], (), bytes.fromhex(call["audio"])) for call in calls]


class OpenClaw(Program):
    type = name = "openclaw"

    @property
    def faults(self):
        def failure(said, kind="gateway_request_error"):
            return {"code": 1, "out": json.dumps({"ok": False, "error": {"type": kind, "message": said}})}

        return {
            None: {"arrives": True, "out": json.dumps({"channel": "telegram", "messageId": "701"})},
            "error": {"out": json.dumps({"payload": {"status": "suppressed"}})},
            "limit": failure("Call to 'sendMessage' failed! (429: Too Many Requests)"),
            "expired": failure("unauthorized: gateway token mismatch", "gateway_transport_error"),
            "down": failure("connect ECONNREFUSED", "gateway_transport_error"),
            "echo": failure(f"rejected {SECRET}"),
            "hang": {"arrives": True, "sleep": 30},
            "drop": failure("gateway closed (1006 abnormal closure)", "gateway_transport_error") | {"arrives": True},
        }

    def keys(self):
        return {"base_url": self.url, "token": SECRET, "channel": "telegram", "target": USER}

    @property
    def shown(self):
        calls = [call["arguments"] for call in self.attempts if call["arrives"]]
        sends = [json.loads(call[call.index("--params") + 1]) for call in calls if call[:3] == _SEND]
        return list({one["idempotencyKey"]: Shown(one["to"], one["message"]) for one in sends}.values())


_SEND = ["gateway", "call", "send"]
