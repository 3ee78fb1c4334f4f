"""Having a model word a message: the prompt, the screen, and one more try."""

from heartbeat.compose.desk import Desk, Worded
from heartbeat.compose.models import Models, Request
from heartbeat.compose.prompt import system_prompt, turn_prompt
from heartbeat.core.causes import Cause
from heartbeat.core.outcome import Hold
from heartbeat.core.values import PromptTask
from heartbeat.language.remarks import in_language
from heartbeat.language.screen import Prompt, item_chosen
from heartbeat.policy.posture import sampling

TRIES = 2
_HELD_AS = {
    cause.label: cause for cause in (Cause.DRAFT_TOO_LONG, Cause.DRAFT_LEAKS, Cause.DRAFT_TACTLESS)
}


def ask_for_wording(
    desk: Desk, models: Models, task: PromptTask, mode: str, may_repeat: bool
) -> Worded | None:
    """None when there is no model to ask."""
    if not (name := models.chosen(task.model)):
        return None
    situation = desk.situation
    system = system_prompt(desk.home)
    turn = turn_prompt(desk.home, desk.tick, situation, task, mode)
    built_in = [desk.say(key) for key in ("persona", "rules", "prompt.contract")]
    given = Prompt(
        whole=f"{system}\n{turn.text}\n{task.link}",
        instructions="\n".join([*built_in, turn.text]),
        language=desk.language,
        facts=turn.facts,
        topic="" if task.facts else task.about,
    )
    request = Request(system, turn.text, sampling(situation.posture, situation.mood, situation.at))
    for attempt in range(1, TRIES + 1):
        if (reply := models.ask(name, request)) is None:
            return None
        try:
            return Worded(desk.screen.reply(reply, given, may_repeat), item_chosen(reply))
        except Hold as fault:
            desk.screen.keep_held(reply, fault)
            if not (cause := _HELD_AS.get(fault.reason)):
                raise Hold(Cause.MODEL_SILENT()) from None
            if attempt == TRIES or cause is Cause.DRAFT_TOO_LONG:
                raise Hold(cause(fault=fault.why)) from None
            desk.journal.set_back(Hold(cause(fault=fault.why)), "trying once more")
            again = desk.say("prompt.again", fault=in_language(desk.language, fault.why))
            request = request._replace(user=f"{turn.text}\n{again}")
    return None
