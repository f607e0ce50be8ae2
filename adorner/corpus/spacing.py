"""Whether two tokens were printed with a space between them."""

from adorner.corpus.records import Token
from adorner.corpus.survey import Habits

# These stand for markup in the text between two tokens. XML cannot hold them.
TAG = "\x00"
SPACE_ELEMENT = "\x01"

_CLOSING = frozenset(",.;:?!)]}’”»…▪")
_OPENING = frozenset("([{‘“«")


def touch(before: Token, after: Token, between: str, habits: Habits) -> bool:
    """For tokens that no `join` attribute binds. The edge of a line counts as a newline in `between`."""
    if habits.marks_spaces and not after.starts_line:
        return SPACE_ELEMENT not in between and not (TAG in between and before.is_word and after.is_word)
    text = between.replace(TAG, "")
    if "\n" in text or not (text or habits.keeps_spaces):
        # Indentation says nothing of the print, so the usual setting of punctuation decides.
        return (not after.is_word and after.tok[:1] in _CLOSING) or before.tok in _OPENING
    # Two words with only a tag between them lost their space in transcription.
    return not text and not (between and before.is_word and after.is_word)
