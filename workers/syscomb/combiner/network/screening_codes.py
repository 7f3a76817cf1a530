"""Why a hypothesis does not vote. Results give these names in `set_aside`; for a failed check, the check's."""

SCREENING_REASONS = (
    "heard", "blank", "nothing_to_translate", "no_weight", "failed_check", "loop", "source_copy", "too_long",
    "too_short", "unlike_others", "chatter",
)  # fmt: skip
HEARD, BLANK, NOT_WANTED, NO_WEIGHT, FAILED_CHECK, LOOPS, COPIES, TOO_LONG, TOO_SHORT, UNLIKE, CHATTERS = range(11)
