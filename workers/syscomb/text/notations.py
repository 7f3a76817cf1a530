"""Patterns for LaTeX, Markdown, reStructuredText, and the paths, variables and escapes of programs and subtitles."""

import re


def braces(depth: int) -> str:
    """A pattern for a pair of braces, with others nested in it."""
    return r"\{(?:[^{}]++" + (f"|{braces(depth - 1)}" if depth > 1 else "") + r")*+\}"


# A price has no backslash, and two prices have a space before the second dollar sign or a digit after it.
FORMULA = (
    r"\$\$[^$]{1,2000}+\$\$|\\\((?:(?!\\[()]).){1,500}+\\\)|\\\[(?:(?!\\[][])(?s:.)){1,2000}+\\\]"
    r"|(?<![A-Za-z\d\\$])\$(?:[A-Za-z]|(?![\s{]|t\()(?=[^$\n]{0,500}?[\\^_=])[^$\n]{1,500}+(?<![\s/]))\$(?![A-Za-z\d{])"
)
# Prose inside a formula is translated.
FORMULA_NOISE = re.compile(r"\\(?:text\w*|mbox)\{[^{}]*\}|\s+")

# The argument of these is prose, so only the command is protected.
PROSE_COMMAND = (
    r"\\(?:text(?:bf|it|sc|sl|sf|rm|up)?|emph|underline|(?:sub)*(?:section|paragraph)|chapter|part|title|caption"
    r"|footnote|thanks|mbox|enquote|frametitle)\*?(?=\{)"
)
# \n may begin a command or end a line. The commands are few.
_LIKE_ESCAPES = r"n(?:ewline|ewpage|oindent|abla|eq|u)|t(?:imes|heta|au|oday|ableofcontents)|r(?:ho|ight|ightarrow)"
COMMAND = (
    rf"\\href{braces(1)}(?=\{{)|\\[A-Za-z]{{2,30}}+\*?(?:\[[^][\n]{{0,100}}+\])?(?:{braces(4)})++"
    rf"|\\(?:{_LIKE_ESCAPES})(?![A-Za-z])|\\[nNrt]|(?<![\w\\])\\(?!u[0-9a-f]{{4}})[A-Za-z]{{2,30}}+"
)
CODE = r"``[^`\n]{1,200}+``|`[^`\n]{1,200}+`"
WINDOWS_PATH = r"[C-H]:(?:\\++\.?[\w$~-]++(?:\.\w++)*+)++"  # "Q:\n" is no drive
# Paths under other roots may be examples, which translators put into their own words.
_ROOTS = "etc|usr|var|opt|home|tmp|bin|dev|srv|lib|mnt"
UNIX_PATH = rf"(?a:(?:(?<![\w/.~])/(?:{_ROOTS})|(?<=~))(?:/\.?[A-Za-z][\w-]*+(?:\.\w++)*+)++)"
# Capitals alone may be a currency or a share.
VARIABLE = r"(?<![A-Za-z\d$])\$(?:[a-z][A-Za-z\d]|[A-Z]++_)[A-Za-z\d_]*+(?![$(])"

_PATH = r"[!-'*-~]{1,2000}+(?:\([!-'*-~]{0,200}+\)[!-'*-~]{0,200}+)?|[^\s()/]{0,200}+/[^\s()]{0,2000}+"
LINK_TARGET = rf'(?<=\])\((?P<target>{_PATH})(?: "[^"\n]{{0,200}}+")?\)'
EMPHASIS = re.compile(r"(?<![\\*A-Za-z0-9])(\*\*\*?+|~~)(?=[^\s*~])(?:[^\n*~]|[*~](?![*~])){1,1000}+(?<=[^\s\\])\1")

# In reStructuredText, the text of a link is prose, and so is that of these roles.
_PROSE_ROLES = (":guilabel:", ":menuselection:", ":abbr:", ":dfn:", ":emphasis:", ":strong:")
_ROLE_NAME = re.compile(r"(?::[a-z][\w+-]*+)++:\Z")
_ROLE = re.compile(r"(?P<role>[^`]*+`)(?=[^\s`<][^`]{0,500}+`)")
_ROLE_END = re.compile(r"(?P<role_end>(?P<target><[^<>`]++>)?`(?P<link>__?)?)")
_LONGEST_ROLE_NAME = 40


def prose_role(text: str, at: int, earliest: int) -> tuple[re.Match[str], re.Match[str]] | None:
    """What stands before and after the prose, if the backtick at `at` opens such a role or link."""
    name = _ROLE_NAME.search(text, max(earliest, at - _LONGEST_ROLE_NAME), at)
    start = _ROLE.match(text, name.start() if name else at)
    if not start or not (end := _ROLE_END.search(text, start.end())):
        return None
    has_prose = (name or end["link"]) if end["target"] else name and name[0] in _PROSE_ROLES
    return (start, end) if has_prose else None
