"""Every check, in the order in which findings of equal strength are reported."""

from syscomb.checks.contract import Check
from syscomb.core.registry import Registry

_BUILT_IN = {
    "markup": "syscomb.checks.markup:Markup",
    "labels": "syscomb.checks.labels:Labels",
    "parameters": "syscomb.checks.parameters:Parameters",
    "paired_codes": "syscomb.checks.paired_codes:PairedCodes",
    "format_strings": "syscomb.checks.format_strings:FormatStrings",
    "messages": "syscomb.checks.messages:Messages",
    "plural_bars": "syscomb.checks.plural_bars:PluralBars",
    "markdown": "syscomb.checks.markdown:Markdown",
    "placement": "syscomb.checks.placement:Placement",
    "addresses": "syscomb.checks.addresses:Addresses",
    "identifiers": "syscomb.checks.identifiers:Identifiers",
    "switches": "syscomb.checks.switches:Switches",
    "numbers": "syscomb.checks.numbers:Numbers",
    "minus_sign": "syscomb.checks.minus_sign:MinusSign",
    "units": "syscomb.checks.units:Units",
    "dates": "syscomb.checks.dates:Dates",
    "clock": "syscomb.checks.clock:Clock",
    "debris": "syscomb.checks.debris:Debris",
    "wrapping": "syscomb.checks.wrapping:Wrapping",
    "commentary": "syscomb.checks.commentary:Commentary",
    "additions": "syscomb.checks.additions:Additions",
    "loops": "syscomb.checks.loops:Loops",
    "doubling": "syscomb.checks.doubling:Doubling",
    "refusal": "syscomb.checks.refusal:Refusal",
    "notices": "syscomb.checks.notices:Notices",
    "requests": "syscomb.checks.requests:Requests",
    "source_copy": "syscomb.checks.source_copy:SourceCopy",
    "wrong_language": "syscomb.checks.wrong_language:WrongLanguage",
    "script_variant": "syscomb.checks.script_variant:ScriptVariant",
    "stray_script": "syscomb.checks.stray_script:StrayScript",
    "source_words": "syscomb.checks.source_words:SourceWords",
    "dropped_sentence": "syscomb.checks.dropped_sentence:DroppedSentence",
    "line_breaks": "syscomb.checks.line_breaks:LineBreaks",
    "full_stop": "syscomb.checks.full_stop:FullStop",
    "emoji": "syscomb.checks.emoji:Emoji",
    "accelerator": "syscomb.checks.accelerator:Accelerator",
    "direction_marks": "syscomb.checks.direction_marks:DirectionMarks",
}
CHECK_TYPES: Registry[type[Check]] = Registry("syscomb.checks", _BUILT_IN, lambda plugin: plugin.load_subclass(Check))
CHECKS = tuple(check() for check in CHECK_TYPES.values())
