"""Adapting a model to raw text by re-estimating its emissions, as Baum and Welch do."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from adorner.arrays import ranges
from adorner.corpus.reader import open_work
from adorner.errors import AdornerError
from adorner.model import Model
from adorner.pipeline import Options, adorn_file
from adorner.tagging.context import Stretch, attributes_of, lattice_of
from adorner.tagging.features import score
from adorner.tagging.hmm import probabilities
from adorner.tagging.vocabulary import Vocabulary
from adorner.training.abbreviations import abbreviations_in_raw
from adorner.training.adapting import belongs_in_lexicon
from adorner.training.corpus import Corpus, Labelled
from adorner.training.fitting import Report
from adorner.training.lexicons import tally_of
from adorner.training.recounting import recounted
from adorner.training.tally import Entry

_WEIGHT = 0.5
"""What a token that the model has read for itself counts for, beside one that it was taught."""
_NEGLIGIBLE = 0.02
_FEWEST_TOKENS = 2
"""A spelling met once has no other place in the text to learn from."""


def tokenised(paths: Sequence[Path], model: Model, folder: Path) -> Corpus:
    """Any texts that `adorn` reads, as the model in `folder` cuts them."""
    corpus = Corpus(model.is_nupos)
    with tempfile.TemporaryDirectory() as scratch:
        adorned = Path(scratch, "adorned.xml")
        for path in paths:
            with adorned.open("wb") as out:
                words = adorn_file(path, out, Options(model=folder, relabel=True)).words
            if words:
                with open_work(adorned) as (work, sentences):
                    corpus.add(Labelled(str(path), work.tagset, sentences))
    if not corpus.texts:
        raise AdornerError("there are no words to learn from", "Give some running text", paths[0])
    return corpus


def reestimated(base: Model, corpus: Corpus, report: Report) -> Model:
    """One round only: further ones drift towards tags that explain the text well but are not the right ones."""
    report("Re-estimating")
    vocabulary, tally = Vocabulary(base), tally_of(base)
    expected, met = _expected(vocabulary, corpus)
    for (word, row), count in sorted(expected.items()):
        if met[word] >= _FEWEST_TOKENS and belongs_in_lexicon(vocabulary.spellings(np.array([word]))[0], base):
            spelling, reg, lemma, tag = vocabulary.candidates(np.array([word]), np.array([row]))[0]
            if set(tag.split("|") if base.is_nupos else [tag]) <= set(base.facts.tags):
                tally.add(spelling, Entry(reg, tag, lemma), _WEIGHT * count)
    abbreviations = sorted(
        {*base.facts.abbreviations, *abbreviations_in_raw(corpus, lambda word: vocabulary.seen([word])[0])}
    )
    return recounted(replace(base, facts=replace(base.facts, abbreviations=abbreviations)), tally)


def _expected(vocabulary: Vocabulary, corpus: Corpus) -> tuple[dict[tuple[int, int], float], Counter[int]]:
    """How often each word is expected to have had each of its candidates, and how often it is met."""
    model, met = vocabulary.model, Counter[int]()
    found: dict[tuple[int, int], float] = {}
    numbers = vocabulary.numbers([label.spelling for label in corpus.labels])
    for text in corpus.texts:
        stretch = Stretch(numbers[text.labels], text.blocks, text.kinds, text.line_starts)
        lattice = lattice_of(stretch, attributes_of(stretch, vocabulary), text.eos, vocabulary)
        shares = probabilities(lattice, score(lattice, model.tagger), model.transitions)
        counts = np.diff(lattice.starts)
        rows, words = ranges(lattice.firsts, counts), np.repeat(stretch.words, counts)
        # The first rows stand for any word of a foreign passage.
        kept = (shares > _NEGLIGIBLE) & (rows > len(model.facts.foreign_tags))
        distinct, firsts, which = np.unique(rows[kept], return_index=True, return_inverse=True)
        pairs = zip(words[kept][firsts].tolist(), distinct.tolist(), strict=True)
        for pair, count in zip(pairs, np.bincount(which, shares[kept]).tolist(), strict=True):
            found[pair] = found.get(pair, 0.0) + count
        met.update(stretch.words.tolist())
    return found, met
