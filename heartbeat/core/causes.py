"""Every cause of a hold. The label is the hold's public reason, which several may share."""

from heartbeat.core.remarks import Code


class Cause(Code):
    # The gates
    OFF = "off", "it is switched off (enabled = false, or HEARTBEAT=off)"
    PAUSED = "paused", "it was paused for a while"
    PAUSED_FOR_GOOD = "paused", "it was paused until `heartbeat resume`"
    LEFT_ALONE = "paused", "the user asked to be left alone"
    AWAITS_WORDS = "paused", "the user asked to be left alone, and has not written since"
    BUSY = "paused", "the user is busy or away"
    GOOD_NIGHT = "paused", "the user said good night"
    QUIET = "quiet", "it is outside the active hours"
    USER_WROTE = "idle", "the user wrote {ago} ago"
    TURNED_AWAY = "idle", "the user has just turned away from the chat"
    CAP = "cap", "{used} of {allowed} messages went out today"
    ALERT_CAP = "cap", "{used} of {allowed} alerts went out today"
    URGENT_CAP = "cap", "{used} of {allowed} urgent alerts went out today"
    COOLDOWN = "cooldown", "last message went out {ago} ago"
    SLOWER_PACE = "cooldown", "the user asked for fewer messages, so one was left out {ago} ago"
    AFTER_REMINDER = "cooldown", "a reminder or an alert went out {ago} ago"
    FOLLOWUP_IS_OPEN = "cooldown", "it has asked how an event went, and waits for the answer"
    BEFORE_REMINDER = "cooldown", "a reminder is about to go out"
    RISK = "risk", "no small talk after words that suggested self-harm"
    OCCUPIED = "occupied", "the user is at an event that they told of"
    BEFORE_EVENT = "occupied", "no small talk in the hours before an event that the user told of"
    LOW = "low", "no small talk while the user is having a hard time"
    ABSENT = "absent", "the user has not written for {span}"
    BACKOFF = "backoff", "the channel is resting: {trouble}"

    # The roll and the beat
    DICE = "dice", "rolled {thrown:g} against {chance:.4g}"
    LEARNED_DICE = "dice", "rolled {thrown:g} against {chance:.4g}; {why}"
    SCORE_AT_WORK = "score", "{account}; in working hours, {share:.0%} of the score counts"
    SCORE = (
        "score",
        "score {score:.2f}, trust {trust:.2f}, need {need:.2f}, openness {openness:.2f},"
        " cost {cost:.2f}, threshold {threshold:.2f}",
    )
    ALREADY_ROLLED = "already_rolled", "the dice were already rolled in this half hour"
    NOT_YET = "not_yet", "this half hour's roll is still to come"
    DELIVERING = "busy", "a message is being delivered"
    BEAT_IS_OPEN = "busy", "another beat is open"
    LOST_RACE = "busy", "another command took the beat over"
    NO_BEAT = "no_beat", "no beat is open; a triggered `roll` opens one"
    STEP_MISSING = "no_beat", "the open beat has not been through `{step}` yet"
    BEAT_WAS_LOST = "no_beat", "this chain's beat is no longer open"
    NOTHING_SENT = (
        "no_beat",
        "nothing was sent; for a message sent another way, give MAJOR SUB TEXT",
    )

    # The subject
    DUPLICATE = "duplicate", "{major} {sub} went out today"
    NO_SMALL_TALK = "no_small_talk", "there is no concern, news or question, and small_talk is off"
    NO_TOPIC = "no_topic", "every topic was used today, is muted or has no weight"
    HEADLINE_HELD = "no_topic", "the screen held the day's headline, which will not be picked again"
    NO_OPENER = "no_opener", "every opener for this topic was used in the last week"
    CONCERN_CHANGED = "settled", "the concern was closed or changed meanwhile"
    SAFETY_SETTLED = "settled", "the safety message is no longer pending"
    EVENT_SETTLED = "settled", "the event was moved, called off or told of meanwhile"
    CARE_SETTLED = "settled", "the check-in is no longer called for"
    REPLY_SETTLED = "settled", "the reply is no longer owed"

    # The model
    MODEL_CAP = "model_cap", "{used} of {allowed} model calls were made today"
    MODEL_SILENT = "model_silent", "the model chose to say nothing"
    DRAFT_TOO_LONG = "too_long", "the model's draft was held: {fault}"
    DRAFT_LEAKS = "leak", "the model's draft was held: {fault}"
    DRAFT_TACTLESS = "tactless", "the model's draft was held: {fault}"
    ASKS_BACK = "tactless", "the model's reply asked a question back"
    NOT_THE_QUESTION = "unfaithful", "the model's draft did not ask about the event"
    FACTS_CHANGED = "unfaithful", "the model's draft did not keep to the concern's facts"
