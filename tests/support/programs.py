"""Tests that need a program from outside Python."""

import os
import shlex
import shutil
import sys

import pytest

# A translator that misbehaves on certain lines.
_MOODY = """
import sys, time
for line in sys.stdin:
    if line == "hang\\n": time.sleep(60)
    if line == "die\\n": sys.exit(1)
    if line == "chatter\\n": sys.stdout.buffer.write(b"one\\ntwo\\n"); sys.stdout.flush(); continue
    if line == "latin\\n": sys.stdout.buffer.write(b"\\xe9\\n"); sys.stdout.flush(); continue
    print(line.strip().upper())
"""
MOODY_COMMAND = shlex.join([sys.executable, "-S", "-X", "utf8", "-c", _MOODY])

# It answers as `STYLE` says, and writes stray lines: at the start, and around its answers to certain lines, once each.
_TALKATIVE = """
import itertools, sys, time
style, seen, count = sys.argv[1], set(), itertools.count()
print("Loading"); time.sleep(0.05); print(); print("Ready")
for line in sys.stdin:
    text = line.strip()
    stray = text not in seen and text
    seen.add(text)
    if stray == "before": print("warning"); time.sleep(0.02)
    if text == "dropped": continue
    print({"upper": text.upper(), "reversed": text[::-1], "numbered": f"{next(count)}:{text}"}[style])
    if stray == "after": time.sleep(0.02); print("warning")
    if text.isdigit() and "late" in seen and "done" not in seen: seen.add("done"); time.sleep(0.05); print("warning")
"""


def talkative_command(style):
    return shlex.join([sys.executable, "-S", "-u", "-c", _TALKATIVE, style])


def require(*programs):
    """Skip without them, except in CI, where a skipped test would pass for a green one."""
    if missing := [program for program in programs if not shutil.which(program)]:
        reason = f"needs {' and '.join(missing)} on the PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
