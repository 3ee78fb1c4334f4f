"""What a dry run shows of a decision, beside the gates and the events. The label names the row."""

from heartbeat.core.remarks import Code


class Found(Code):
    MODE = "mode", "{mode}, bucket {bucket}, posture {posture}"
    PRODUCT = (
        "probability",
        "{probability:.4g} = base {base:g} × mode coefficient {mode_coefficient:g}"
        " × coefficient {coefficient:g} × {policy} factor {policy_factor:g}",
    )
    BY_SCORE = "probability", "{probability:g}, by score"
    ROLL = "roll", "{account}"
    ROLL_HIT = "roll", "{account}; it triggers"
    ROLL_SKIPPED = "roll", "{account}; the dice are skipped"
    NO_DUPLICATE = "dedup", "pass"
    MATERIAL = "material", "{title} {url}"
    HELD_DRAFT = "held draft", "{text} ({fault})"
