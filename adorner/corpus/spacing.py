"""Whether two tokens were printed with a space between them."""

from operator import attrgetter

import numpy as np

from adorner.columns import Column
from adorner.corpus.batches import Form
from adorner.corpus.survey import Habits
from adorner.passage import Flags

# These stand for markup in the text between two tokens. XML cannot hold them.
TAG = "\x00"
SPACE_ELEMENT = "\x01"
JOINED = "\x02"
"""In place of the text, where a `join` attribute binds the two."""

_CLOSING = frozenset(",.;:?!)]}’”»…▪")
_OPENING = frozenset("([{‘“«")


def touching(forms: Column[Form], between: Column[str], starts_line: Flags, habits: Habits) -> Flags:
    """Whether each token touches the one before it. The edge of a line counts as a newline in `between`."""
    is_word = forms.map(attrgetter("is_word"), np.bool_)
    # Two words with only a tag between them lost their space in transcription.
    parted = between.map(lambda text: TAG in text, np.bool_) & is_word & np.roll(is_word, 1)
    is_bare = between.map(lambda text: not text.strip(TAG), np.bool_)
    touch: Flags = is_bare & ~parted
    is_layout = between.map(lambda text: "\n" in text, np.bool_) | is_bare & (not habits.keeps_spaces)
    if is_layout.any():
        # Indentation says nothing of the print, so the usual setting of punctuation decides.
        closes = forms.map(lambda form: form.tok[:1] in _CLOSING, np.bool_) & ~is_word
        opens = forms.map(lambda form: form.tok in _OPENING, np.bool_)
        touch = np.where(is_layout, closes | np.roll(opens, 1), touch)
    if habits.marks_spaces:
        touch = np.where(starts_line, touch, ~parted & between.map(lambda text: SPACE_ELEMENT not in text, np.bool_))
    return touch | between.map(JOINED.__eq__, np.bool_)
