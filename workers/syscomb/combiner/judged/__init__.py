"""Combines by a judge's marks: its favourite, with other engines' wording where that avoids an error."""
