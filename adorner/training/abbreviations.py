"""Finding abbreviations with NLTK's Punkt, which needs no labels and no downloaded data."""

from collections import Counter
from itertools import pairwise

from adorner.tagging.lexicon import key_of
from adorner.training.corpus import Corpus

MOST_TOKENS = 300_000
_MOST_WRONG = 0.1


def proposed(text: str) -> set[str]:
    """In lower case and without their dots."""
    from nltk.tokenize.punkt import PunktTrainer

    trainer = PunktTrainer()
    trainer.train(text, finalize=False)
    return {key_of(word) for word in trainer.get_params().abbrev_types}


def abbreviations_in(corpus: Corpus) -> list[str]:
    """Punkt's proposals, less those that the corpus's own tokens speak against."""
    each = MOST_TOKENS // len(corpus.texts) + 1
    words = [corpus.labels[number].spelling for text in corpus.texts for number in text.labels[:each].tolist()]
    owning = Counter(key_of(word[:-1]) for word in words if word.endswith("."))
    parted = Counter(key_of(word) for word, following in pairwise(words) if following == ".")
    found = proposed(" ".join(words).replace(" . ", ". ")) if owning else set()
    return sorted(word for word in found if parted[word] < _MOST_WRONG * owning[word])
