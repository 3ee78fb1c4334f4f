"""What the screen looks for, and what it can find wrong with a text."""

from enum import auto

from heartbeat.core.remarks import Code
from heartbeat.language.phrases import Phrases


class Screen(Phrases):
    TRANSLATED_MARKER = auto()
    NO_NEWS = auto()
    ABOUT_A_MARKER = auto()
    PREDICATE = auto()
    TAKES_AN_OBJECT = auto()
    NARRATED_SILENCE = auto()
    REASONING = auto()
    PROVIDER_ERROR = auto()
    PLACEHOLDER = auto()
    NAGGING = auto()
    DIAGNOSING = auto()
    VENTING = auto()
    PEP_TALK = auto()
    COMFORT = auto()
    INTENSE = auto()
    MORNING = auto()
    MIDDAY = auto()
    AFTERNOON = auto()
    EVENING = auto()
    NIGHT = auto()


class Fault(Code):
    """The label is the reason of the hold."""

    TOO_BIG = "too_long", "it is over 64 KB"

    INVISIBLE = "silence", "nothing visible is left"
    MARKER = "silence", "it is a silence marker"
    NARRATED_SILENCE = "silence", "it only narrates that there is nothing to say"

    CREDENTIAL = "leak", "it holds a credential"
    TOOL_MARKUP = "leak", "it holds tool markup"
    TRACEBACK = "leak", "it holds a traceback"
    LOCAL_PATH = "leak", "it holds a local path"
    PLACEHOLDER = "leak", "it holds an unfilled placeholder"
    PROVIDER_ERROR = "leak", "it holds a provider's error"
    REASONING = "leak", "it holds reasoning"
    NARRATION = "leak", "it narrates the model's own work"
    INVENTED_PAST = "leak", "it claims a past that was not in the prompt"
    WRONG_LANGUAGE = "tactless", "it is in the wrong language"
    ECHO = "leak", "it holds the prompt's words"
    INVENTED_LINK = "leak", "it holds a link that was not in the prompt"
    INVENTED_AMOUNT = "leak", "it holds an amount that was not in the prompt"

    LONG = "tactless", "it is far too long for a chat"
    EXCLAMATIONS = "tactless", "it has over two exclamation marks"
    HEADING = "tactless", "it has a heading"
    LIST = "tactless", "it is a list"
    PARAGRAPHS = "tactless", "it has over two paragraphs"
    NAGGING = "tactless", "it nags about silence"
    DIAGNOSING = "tactless", "it diagnoses the user"
    VENTING = "tactless", "it vents the assistant's own misery"
    PEP_TALK = "tactless", "it stacks pep talk"
    GREETING = "tactless", "its greeting is for another time of day"
    INTENSITY = "tactless", "its intensity of {intensity} is above the cap of {cap:.2f}"
    PARROTING = "tactless", "it repeats the user's own words back"
    SAME_COMFORT = "tactless", "it uses the same comfort phrase as the last two messages"
    NEAR_COPY = "tactless", "it is a near copy of a message of the last 7 days"
