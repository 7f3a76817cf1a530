"""The styles of double quotation marks."""

QUOTE_STYLES = ('""', "„“", "“”", "„”", "””", "«»", "»«", "»»", "「」")  # the opening mark, and the closing one
