"""Making a model from a corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from adorner.arrays import Array
from adorner.model import Facts, Model, Tries
from adorner.passage import Kind
from adorner.spelling.inflections import form_of
from adorner.tagging import nupos
from adorner.tagging.lexicon import PIECE
from adorner.tagging.vocabulary import Vocabulary
from adorner.tokens.stops import listed_abbreviations
from adorner.training import templates
from adorner.training.ageing import Ager, modernised
from adorner.training.cleaning import Cleaning, majorities
from adorner.training.concord import concordant
from adorner.training.corpus import Corpus, Label, Text
from adorner.training.english import adjective_nouns, english_tally
from adorner.training.examples import Examiner, Examples
from adorner.training.folds import FOLDS, in_parts
from adorner.training.gradient import NO_TRANSITIONS, Pace, blank_weights, refined
from adorner.training.languages import fit_languages, foreign_words
from adorner.training.lexicons import NO_FOLD, Lexicons
from adorner.training.rewrites import LetterTree, Rewrites, fit_rewrites, speller_of
from adorner.training.tally import Entry, Tally
from adorner.training.transitions import Order, fit_transitions, trigrams_in
from adorner.training.uses import settle_uses
from adorner.training.wordlists import WordLists

Report = Callable[[str], None]
_AGED_PLAYS = 4
"""One in so many texts in the house tagset is also learnt from in an aged copy. Every other text is."""
_LARGE = 2_000_000
"""A corpus of so many tokens needs fewer passes, and smaller steps."""


@dataclass(frozen=True)
class Recipe:
    name: str = "model"
    order: Order = "2"
    counted: bool = False
    """Take the HMM's weights from counts alone, and leave out the discriminative refinement."""
    abbreviations: Sequence[str] = ()
    """In lower case and without their dots."""


def fit(corpus: Corpus, tagset: str, recipe: Recipe, lists: WordLists, report: Report) -> Model:
    texts = in_parts(corpus.texts)
    report("Counting words")
    cleaning = Cleaning(corpus, lists) if corpus.is_nupos else None
    labels = cleaning.labels if cleaning else corpus.labels
    tally = (
        english_tally(chain(counted(texts, labels), _mended(texts, labels)), cleaning, lists)
        if cleaning
        else plain_tally(counted(texts, labels))
    )
    lexicons = Lexicons(tally, corpus.is_nupos, fixed_states(corpus.is_nupos))
    report("Learning spellings")
    simple = [tag for tag in lexicons.states if not (corpus.is_nupos and nupos.is_verbatim(tag))]
    rewrites = fit_rewrites(tally.pairs(simple) | lists.pairs)
    lexicon = lexicons.without()
    weights = lexicons.word_weights(lexicon)
    tree = LetterTree(lexicons.key_strings, np.flatnonzero(weights * bool(rewrites)))
    foreign = foreign_words(tally, lists.latin) if lists.latin else {}
    native = [lexicons.key_strings[number] for number in np.flatnonzero(weights).tolist()]
    dictionary = _with_plurals(cleaning.dictionary, lexicons) if cleaning else ()
    languages, listed = fit_languages(native, sorted(dictionary), foreign)
    priors, transitions = fit_transitions(
        trigrams_of(texts, labels, tally, lexicons), len(lexicons.states), recipe.order
    )
    facts = Facts(
        recipe.name,
        tagset,
        lexicons.tags,
        foreign_tags=list(foreign),
        abbreviations=sorted(recipe.abbreviations),
        adjective_nouns=adjective_nouns(lists),
        lemma_rules=lexicons.lemma_rules(),
    )
    tokens = sum(len(text.labels) for text in texts)
    bits = int(np.clip(np.log2(tokens) + 6, 10, 23 if tokens > _LARGE else 22))
    features = templates.TAGGER if corpus.is_nupos else templates.ANY_TAGGER
    model = Model(
        facts,
        Tries(lexicons.keys, lexicons.labels, listed),
        lexicon,
        lexicons.guesser(lexicon),
        speller_of(rewrites, tree, weights),
        languages,
        priors,
        transitions,
        tagger=blank_weights(templates.templates("" if recipe.counted else features), 0 if recipe.counted else bits),
        dots=blank_weights(templates.templates(templates.DOTS), min(bits - 4, 18)),
        ends=blank_weights(templates.templates(templates.ENDS), min(bits - 4, 18)),
    )
    ager = _ager(tally, rewrites, lists) if lists.early and not recipe.counted else None
    examples = Examples([], [], [])
    for fold in range(FOLDS):
        report(f"Reading fold {fold + 1} of {FOLDS} as if unseen")
        held_out = lexicons.without(fold if len(texts) >= FOLDS else NO_FOLD)
        speller = model.speller._replace(nodes=tree.nodes(lexicons.word_weights(held_out)))
        unseen = replace(model, lexicon=held_out, guesser=lexicons.guesser(held_out), speller=speller)
        examiner = Examiner(Vocabulary(unseen), labels, listed_abbreviations())
        for place, text in enumerate(texts[fold::FOLDS]):
            examiner.add(text, examples)
            if ager and Kind.TEXT in text.kinds and (text.tagset != "nupos3" or place % _AGED_PLAYS == 0):
                examiner.add(ager.aged(text, labels), examples, with_stops=False)
            if ager and text.tagset != "nupos3" and place % 2 and Kind.TEXT in text.kinds:
                examiner.add(modernised(text, labels), examples, with_stops=False)
    pace = Pace(epochs=2 if tokens > _LARGE else 4, rate=0.1)
    model = replace(
        model,
        dots=refined(examples.dots, model.dots, NO_TRANSITIONS, pace, lambda _: None)[0],
        ends=refined(examples.ends, model.ends, NO_TRANSITIONS, pace, lambda _: None)[0],
    )
    if recipe.counted:
        return model
    if corpus.is_nupos:
        report("Settling the uses of acp and wh words")
        settle_uses(examples.tagger, model)
    pace = Pace(epochs=4, rate=0.04) if tokens > _LARGE else Pace(epochs=6, rate=0.07)
    tagger, transitions = refined(
        examples.tagger, model.tagger, transitions, pace, lambda step: report(f"Tagger: {step}")
    )
    return replace(model, tagger=tagger, transitions=transitions)


def fixed_states(is_nupos: bool) -> list[str]:
    """The edge of a block, and the tags that rules give whether or not the corpus has them."""
    ruled = [nupos.NUMBER, nupos.ORDINAL, nupos.SYMBOL, nupos.UNKNOWN, nupos.ABBREVIATION, nupos.PROPER_NOUN]
    return ["", *ruled, *nupos.foreign_tags()] if is_nupos else [""]


def counted(texts: Sequence[Text], labels: Sequence[Label]) -> Iterator[tuple[Label, int, float]]:
    """Each label with a fold and its count there."""
    for fold in range(min(FOLDS, len(texts))):
        numbers, counts = np.unique(np.concatenate([text.labels for text in texts[fold::FOLDS]]), return_counts=True)
        yield from (
            (labels[number], fold, count) for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)
        )


def _mended(texts: Sequence[Text], labels: Sequence[Label]) -> Iterator[tuple[Label, int, float]]:
    """The readings that concord calls for, counted too, so that they are among their words' candidates."""
    counts = Counter[tuple[int, str, int]]()
    for place, text in enumerate(texts):
        numbers = text.labels.tolist()
        mended = concordant([labels[number].tag for number in numbers])
        counts.update((numbers[token], tag, place % FOLDS) for token, tag in mended.items() if tag)
    return ((labels[number]._replace(tag=tag), fold, count / 2) for (number, tag, fold), count in counts.items())


def plain_tally(rows: Iterable[tuple[Label, int, float]]) -> Tally:
    rows = [row for row in rows if row[0].tag]
    lemmas = majorities(((each.reg, each.tag), each.lemma, count) for each, _, count in rows if each.lemma)
    tally = Tally()
    for (spelling, reg, _, tag), fold, count in rows:
        tally.add(spelling, Entry(reg, tag, lemmas.get((reg, tag), reg)), count, fold)
    return tally


def trigrams_of(texts: Sequence[Text], labels: Sequence[Label], tally: Tally, lexicons: Lexicons) -> Iterator[Array]:
    """A word whose use is left open counts as having its commonest."""
    numbers = {tag: number for number, tag in enumerate(lexicons.states) if tag}
    with_uses = (use for use in tally.uses if use.entry.tag.startswith(nupos.WITH_USES) and PIECE not in use.entry.tag)
    usual = majorities(((use.entry.reg, nupos.coarse(use.entry.tag)), use.entry.tag, use.count) for use in with_uses)
    tags = (usual.get((label.reg, label.tag), label.tag) for label in labels)
    pieces = ([tag] if tag in numbers else tag.split(PIECE) for tag in tags)
    states = np.array([(numbers.get(each[0], -1), numbers.get(each[-1], -1)) for each in pieces], np.int32)
    for text in texts:
        yield trigrams_in(states[text.labels, 0], states[text.labels, 1], text.blocks).astype(np.int16)


def _with_plurals(dictionary: Iterable[str], lexicons: Lexicons) -> set[str]:
    words = {word for word in dictionary if word not in lexicons.keys}
    return words | {f"{word}s" for word in words if len(word) > 4 and not word.endswith(("s", "ly", "ed", "e", "y"))}


def _ager(tally: Tally, rewrites: Rewrites, lists: WordLists) -> Ager:
    early = {spelling for spelling, _, _ in lists.early}
    uses = [use for use in tally.uses if use.fold < 0 and use.key in early and not nupos.is_verbatim(use.entry.tag)]
    attested = [(use.key, form_of(use.entry.reg, use.entry.tag), use.count) for use in uses]
    return Ager(fit_rewrites({row[:2] for row in attested if row[0] != row[1]}), attested)
