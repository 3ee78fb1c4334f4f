"""How long things are kept."""

from heartbeat.core.clock import DAY

RAW_WORDS = 3 * DAY
HELD_DRAFTS = 3 * DAY
SENT_TEXT = 8 * DAY  # in the ledger, for the near-copy rule; the sent log keeps it for good
CLOSED_CONCERNS = 30 * DAY
NOTES = 3 * DAY
PASSING = DAY
STATED_FACTS = 180 * DAY
USED_HEADLINES = 6 * DAY  # under a week, since a weekly column keeps its title
REPEATED_OBSERVATIONS = 30 * DAY
