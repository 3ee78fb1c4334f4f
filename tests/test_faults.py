"""Whatever breaks, the promises in support/world.py hold. HEARTBEAT_SOAK=1 makes the run long."""

import os
import signal
import time
from collections import Counter
from datetime import timedelta
from itertools import count
from random import Random

import pytest

from tests.support.command import STEPS, Heartbeat
from tests.support.faults import FullDisk, Kill, LockedLedger, Stall, TornWrite, impatient
from tests.support.server import DRIP, DROP, HANG
from tests.support.world import BREAK, KINDS, REFUSE, START, World, is_active

SOAK = os.environ.get("HEARTBEAT_SOAK") == "1"
HOMES, ROUNDS = (6, 5) if SOAK else (1, 1)
# About how many of a sending command's calls change something. A fault aimed past the last one misses.
POINTS = {"run": 50, "gate": 2, "roll": 8, "topic": 2, "dedup": 1, "compose": 12, "send": 20, "record": 6}
POINTS["concern"] = 3
TROUBLES = {"hangs": HANG, "drips": DRIP, "drops": DROP, "refuses": REFUSE, "breaks": BREAK}
# These can strike at the most places, so a soak gives them more turns.
FAVOURED = ["kill -9 in run", "death in mid-write", "full disk", "locked ledger", "overlapping chains"] * 2 * SOAK


class Machine:
    """Each move tries one fault, and returns whether it struck."""

    def __init__(self, world, seed, folder):
        self.world, self.dice = world, Random(seed)
        self.marks = (folder / f"mark-{number}" for number in count())
        self.moves = {f"kill -9 in {step}": (self.kill, step) for step in (*STEPS, "run", "concern")}
        self.moves |= {
            f"{party} {name}": (self.misbehave, party, answer)
            for party in ("model", "channel")
            for name, answer in TROUBLES.items()
        }
        self.moves |= {
            "death in mid-write": (self.tear_write,),
            "full disk": (self.fill_disk,),
            "locked ledger": (self.lock_ledger,),
            "overlapping chains": (self.overlap,),
            "racing ticks": (self.race,),
            "one message is refused": (self.forbid,),
            "a 502 outage": (self.outage, BREAK),
            "a 503 outage": (self.outage, REFUSE),
            "clock jumps ahead": (self.jump, 1),
            "clock jumps back": (self.jump, -1),
        }

    def round(self):
        """Every kind of fault in a shuffled order, each tried until it strikes."""
        names = [*self.moves, *FAVOURED]
        for name in self.dice.sample(names, len(names)):
            assert any(self.step(*self.moves[name]) for _ in range(40)), f"{name} never struck"
            yield name

    def step(self, move, *arguments):
        world, dice = self.world, self.dice
        world.now += timedelta(minutes=dice.choice((5, 30, 60, 150, 240)))
        while not is_active(world.now) and dice.random() < 0.9:
            world.now += timedelta(hours=4)
        if dice.random() < 0.25:
            assert world.call(*world.adding(dice.choice(KINDS))).code == 0
        struck = move(*arguments)
        world.ticked_at.append(world.now)
        if struck:
            world.now += timedelta(minutes=dice.choice((0, 0, 1, 11, 30)))
            world.healthy_tick()
        world.check()
        world.awaited_concerns()
        return struck

    def is_in_order(self, ran):
        """Any tick may come upon a concern that the channel never takes."""
        return ran.code in (0, 1) or (ran.code == 3 and bool(self.world.forbidden) and "HTTP 400" in ran.err)

    def aim(self, kind, *arguments, step=None):
        step = step or self.dice.choice(("run",) * 8 + ("roll", "compose", "send", "send", "record"))
        return step, kind(next(self.marks), self.dice.randint(1, POINTS[step]), *arguments)

    def tick(self, step=None, fault=None, others=None):
        """By `run` or by the chain, with the fault in one step. Returns how the last command ended."""
        step = step or self.dice.choice(("run", "run", "run", "gate"))
        for name in ["run"] if step == "run" else STEPS:
            if (ran := self.world.call(name, prepare=fault if name == step else others)).code:
                break
        self.world.interruptions += ran.code not in (0, 1) and bool(fault)
        return ran

    def kill(self, step):
        fault = self.aim(Kill, step=step)[1]
        if step in ("gate", "dedup"):
            fault.reads, fault.point = True, self.dice.randint(1, 10)
        if step == "concern":
            adding = self.world.adding(self.dice.choice(KINDS))
            ran = self.world.call(*adding, prepare=fault)
            assert self.world.call(*adding).code == 0
        else:
            ran = self.tick(step, fault)
        assert fault.struck == (ran.code == -signal.SIGKILL)
        return fault.struck

    def room(self):
        """None, enough for a part of a log's next line, or enough for a part of the ledger."""
        logs = sorted(self.world.hb.home.glob("logs/*.log"))
        sizes = [path.stat().st_size + 25 for path in logs[-1:] + logs[:1]]
        return self.dice.choice([0, *sizes, self.dice.randrange(10_000, 60_000)])

    def tear_write(self):
        return self.tick(*self.aim(TornWrite, self.room())).code == -signal.SIGXFSZ

    def fill_disk(self):
        step, fault = self.aim(FullDisk, self.room())
        refusals, ran = self.world.refusals, self.tick(step, fault)
        # This fault takes the command's output away, so only the channel can tell of a refusal.
        has_cause = fault.struck or self.world.refusals > refusals
        assert self.is_in_order(ran) or (has_cause and ran.code == 3), ran
        return fault.struck

    def lock_ledger(self):
        ran = self.tick(*self.aim(LockedLedger))
        assert self.is_in_order(ran) or (ran.code == 3 and "locked" in ran.err), ran
        return "locked" in ran.err

    def misbehave(self, party, answer):
        self.world.answers, self.world.reached = {party: answer}, set()
        assert self.tick().code in (0, 1, 3)
        self.world.answers = {}
        return party in self.world.reached

    def forbid(self):
        """The channel never takes one new concern, and takes everything else."""
        adding, before = self.world.adding(self.dice.choice(KINDS)), self.world.refusals
        self.world.forbidden.add(adding[3])
        assert self.world.call(*adding).code == 0
        self.tick()
        return self.world.refusals > before

    def outage(self, answer):
        """Hours of it, with reminders falling due."""
        struck = False
        for _ in range(self.dice.randint(2, 4)):
            self.world.now += timedelta(minutes=self.dice.choice((30, 90)))
            assert self.world.call(*self.world.adding("due")).code == 0
            struck |= self.misbehave("channel", answer)
        return struck

    def overlap(self):
        """One command stands still in mid-work while a whole other tick runs."""
        step, fault = self.aim(Stall)
        for name in ["run"] if step == "run" else STEPS:
            running = self.world.start(name, prepare=fault if name == step else None)
            while name == step and running.process.is_alive() and not fault.struck:
                time.sleep(0.005)
            if name == step and fault.struck:
                rival = self.tick(self.dice.choice(("run", "gate")), impatient, impatient)
                assert self.is_in_order(rival) or "locked" in rival.err, rival
                fault.release()
            ran = self.world.ended(running)
            assert self.is_in_order(ran) or "locked" in ran.err, ran
            if ran.code:
                break
        return fault.struck

    def race(self):
        ends = [self.world.ended(running) for running in [self.world.start("run") for _ in range(3)]]
        assert all(map(self.is_in_order, ends)), ends
        return any(ran.code == 0 for ran in ends) and any(ran.code == 1 for ran in ends)

    def jump(self, sign):
        """A tick, perhaps cut off, is followed by a wrong clock, which is later put right or not."""
        self.tick(*self.aim(Kill, step="run"))
        self.world.ticked_at.append(right := self.world.now)
        self.world.now += sign * timedelta(hours=self.dice.choice((0.25, 1, 9, 23, 25, 24 * 40, 24 * 400)))
        if self.dice.random() < 0.6:
            self.world.healthy_tick()
            self.world.now = right
        return True

    def settle(self):
        """On calm days after all that, each concern has arrived or is shown as missed, and small talk goes on."""
        world = self.world
        world.now = max(world.ticked_at).replace(hour=10)
        for _ in range(3 * len(world.concerns) + 1):
            world.now += timedelta(days=2)
            assert world.healthy_tick().code in (0, 3)
            if not world.awaited_concerns():
                break
        assert not world.awaited_concerns()
        world.check()


def test_the_promises_hold_through_a_seeded_mix_of_faults(tmp_path, serve):
    struck, totals = Counter(), Counter()
    for seed in range(HOMES):
        world = World(Heartbeat(tmp_path / str(seed) / "home"), serve)
        machine = Machine(world, seed, world.hb.home.parent)
        for _ in range(ROUNDS):
            struck.update(machine.round())
        machine.settle()
        totals.update(delivered=len(world.received), logged=len(world.sent_lines()), concerns=len(world.concerns))
    print("", *(f"{times:5} {name}" for name, times in sorted(struck.items())), sep="\n")
    print(f"{struck.total():5} faults;", ", ".join(f"{number} {name}" for name, number in totals.items()))
    assert struck.total() > (1000 if SOAK else 20)
    assert totals["delivered"] > struck.total() / 3


@pytest.mark.parametrize("kind", ["alert", ""] if SOAK else ["alert"])
def test_a_sending_tick_may_be_killed_at_any_point(tmp_path, serve, kind):
    world, fates = World(Heartbeat(tmp_path / "home"), serve), set()
    for point in count(1):
        world.now = START + timedelta(days=point, minutes=4)
        before = len(world.received), len(world.sent_lines())
        if kind:
            world.call(*world.adding(kind))
        kill = Kill(tmp_path / f"mark-{point}", point, reads=SOAK)
        ran = world.call("run", prepare=kill)
        if not kill.struck:
            break
        delivered = len(world.received) > before[0]
        world.interruptions += 1
        world.now += timedelta(minutes=12)  # a new slot, past the beat's timeout and within the cooldown
        world.healthy_tick()
        world.check()
        assert not world.awaited_concerns()
        fates.add((delivered, len(world.received) - before[0], len(world.sent_lines()) - before[1]))
    print(f"\nkilled at each of {point - 1} points")
    assert ran.code == 0
    # Before the claim the next tick speaks; after it the message is logged once, whether or not it got out.
    assert fates == {(False, 1, 1), (False, 0, 1), (True, 1, 1)}


def _nowhere_to_complain():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 2)


def test_a_failure_is_not_taken_for_a_hold_when_stderr_is_on_the_full_disk(hb):
    hb.configure("not a ledger", "state.db")
    hb("run", prepare=_nowhere_to_complain, code=3)
