"""NLTK's taggers, trained on the spot."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

Tagged = list[list[tuple[str, str]]]
_BRILL_RULES = 300


def _guesser(sentences: Tagged) -> Any:
    """For unknown words: the tag that their last three letters most often have, or else the rare words' commonest."""
    from nltk.tag import AffixTagger, DefaultTagger

    pairs = Counter(pair for sentence in sentences for pair in sentence)
    default = DefaultTagger(Counter(tag for _, tag in pairs).most_common(1)[0][0])
    return AffixTagger(sentences, backoff=default)


def _unigram(sentences: Tagged) -> Any:
    from nltk.tag import UnigramTagger

    return UnigramTagger(sentences, backoff=_guesser(sentences))


def _backoff(sentences: Tagged) -> Any:
    from nltk.tag import BigramTagger, TrigramTagger

    return TrigramTagger(sentences, backoff=BigramTagger(sentences, backoff=_unigram(sentences)))


def _tnt(sentences: Tagged) -> Any:
    from nltk.tag import TnT

    tagger = TnT(C=True)
    tagger.train(sentences)
    return tagger


def _brill(sentences: Tagged) -> Any:
    from nltk.tag import BrillTaggerTrainer, brill

    trainer = BrillTaggerTrainer(_unigram(sentences), brill.brill24(), deterministic=True)
    return trainer.train(sentences, max_rules=_BRILL_RULES)


def _perceptron(sentences: Tagged) -> Any:
    from nltk.tag import PerceptronTagger

    # It shuffles with the process's own generator, which is the caller's to keep.
    tagger, state = PerceptronTagger(load=False), random.getstate()
    random.seed(0)
    try:
        tagger.train(sentences)
    finally:
        random.setstate(state)
    return tagger


BASELINES: dict[str, Callable[[Tagged], Any]] = {
    "unigram": _unigram,
    "backoff": _backoff,
    "brill": _brill,
    "tnt": _tnt,
    "perceptron": _perceptron,
}
"""Roughly from the weakest to the strongest."""


def baseline_tags(name: str, training: Tagged, sentences: list[list[str]]) -> list[str]:
    tagger = BASELINES[name](training)
    return [tag for sentence in sentences for _, tag in tagger.tag(sentence)]


def vote(opinions: Sequence[Sequence[str]]) -> list[str]:
    """Each token's commonest tag. A tie goes to the tagger that comes first."""
    return [max(tags, key=tags.count) for tags in zip(*opinions, strict=True)]
