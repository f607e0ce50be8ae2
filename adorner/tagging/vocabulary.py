"""Everything that depends on a word's string alone, worked out once for each word type."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from adorner.arrays import Array, Numbering, Rows, offsets
from adorner.model import Model
from adorner.passage import Floats, Ints
from adorner.resources import table
from adorner.tagging import composites
from adorner.tagging.candidates import Candidate, Speaker
from adorner.tagging.descriptions import Options, describe, pool_rows, redescribe
from adorner.tagging.features import OF_TYPE, Key
from adorner.tagging.lexicon import PIECE, key_of
from adorner.tagging.lookup import Lookup, look_up
from adorner.tagging.proposals import COMPOSED, ENTRY, MOST_CANDIDATES, ORIGIN, TAG, VARIANT, propose
from adorner.tagging.user_words import UserWord
from adorner.tokens.conventions import spellings
from adorner.tokens.shapes import WHOLE, affixes

_FAINTEST_COMPOSITE = 0.002


@cache
def _commoner_marks() -> dict[str, str]:
    return {mark: commoner for commoner, marks in table("punctuation.tsv") for mark in marks.split()}


class Vocabulary:
    """Word types and their candidates. Row 0 of the pool is a block's edge, and row n is a word of language n."""

    def __init__(self, model: Model, user_words: Mapping[str, list[UserWord]] | None = None) -> None:
        self.model = model
        self.words = Numbering()
        self.attributes = Rows(np.int32, OF_TYPE)
        self.spans = Rows(np.int32, 2)
        """Each type's first row in the pool, and how many it has."""
        self.evidence = Rows(np.float32, len(model.languages.unlisted))
        """Each type's log odds of being of each language rather than the model's own."""
        self.known = Rows(np.bool_)
        self.pool = Rows(np.int32, max(Key) + 1)
        self.emissions = Rows(np.float32)
        self.pieces = Rows(np.int8)
        self.forms = Rows(np.int32)
        self.proposals = Rows(np.int32, ORIGIN + 1)
        self._shares = Rows(np.float32)
        self._expected = Rows(np.float32)
        self._variants: dict[int, list[str]] = {}
        self._foreign_variants: dict[int, Array] = {}
        self._composed: dict[int, Candidate] = {}
        self._user_words = user_words or {}
        self._speaker = Speaker(model)
        self._tag_numbers = {tag: number for number, tag in enumerate(model.facts.tags)}
        self._tag_states = np.array([self._states(tag) for tag in model.facts.tags], np.int32)
        fixed = [Candidate("", "", "", tag) for tag in ("", *model.facts.foreign_tags)]
        self._append_composed(fixed, np.ones(len(fixed), np.float32), np.zeros(len(fixed), np.bool_))

    def numbers(self, words: Sequence[str]) -> Ints:
        """The type of each word, as `conventions.written_out` gives it."""
        numbers = self.words.of(words)
        if len(self.words) > len(self.spans):
            self._learn(len(self.spans))
        return numbers

    def candidate(self, word: int, row: int) -> Candidate:
        if composed := self._composed.get(row):
            return composed
        entry, tag, variant, _ = self.proposals.all[row].tolist()
        return self._speaker.candidate(self.spelling(word, variant), entry, tag)

    def tag(self, row: int) -> str:
        composed = self._composed.get(row)
        return composed.tag if composed else self.model.facts.tags[self.proposals.all[row, TAG]]

    def spelling(self, word: int, variant: int = 0) -> str:
        return self._variants[word][variant] if word in self._variants else self.words.strings[word]

    def variants(self, word: int) -> list[str]:
        return self._variants.get(word) or [self.words.strings[word]]

    def foreign_spelling(self, word: int, language: int) -> str:
        """Of the spellings that a word may stand for, the one most at home in a language."""
        return self.spelling(word, int(self._foreign_variants[word][language]) if word in self._variants else 0)

    def seen(self, spelling: str) -> float:
        """How often the model has met a spelling; a user's own counts as often."""
        if spelling in self._user_words or key_of(spelling) in self._user_words:
            return 1000.0
        number = self.model.tries.keys.get(key_of(spelling))
        return 0.0 if number is None else self.model.lexicon.count(number)

    def _learn(self, first: int) -> None:
        model, words = self.model, self.words.strings[first:]
        counts = np.ones(len(words), np.int32)
        if model.is_nupos:
            for place, word in enumerate(words):
                if not word.isascii() and (found := spellings(word)) != [word]:
                    self._variants[first + place], counts[place] = found, len(found)
        variants = [each for word in range(first, first + len(words)) for each in self.variants(word)]
        looked_up = look_up(model, variants, offsets(counts), _commoner_marks() if model.is_nupos else {})
        proposals, shares, starts, expected = propose(model.lexicon, model.guesser, model.speller, looked_up.variants)
        options = self._options(proposals, shares, np.diff(starts), looked_up)
        self.spans.extend(np.stack([starts[:-1] + len(self.pool), np.diff(starts)], axis=1))
        self._append(options, proposals)
        attributes, evidence = describe(model, options, starts, expected, looked_up)
        self.attributes.extend(attributes)
        self.evidence.extend(evidence)
        self.known.extend(np.maximum.reduceat(looked_up.known, looked_up.variants.starts[:-1]))
        self._expected.extend(expected)
        bounds = looked_up.variants.starts.tolist()
        for place in (word - first for word in reversed(self._variants) if word >= first):
            self._foreign_variants[first + place] = looked_up.likelihoods[bounds[place] : bounds[place + 1]].argmax(0)
        self._compose(first, looked_up)

    def _options(self, proposals: Ints, shares: Floats, counts: Array, looked_up: Lookup) -> Options:
        lexicon, entries = self.model.lexicon, proposals[:, ENTRY]
        variants = np.repeat(looked_up.variants.starts[:-1], counts) + proposals[:, VARIANT]
        hashes = np.where(entries >= 0, lexicon.entry_hashes[entries], looked_up.affixes[variants, WHOLE])
        respelt = (entries >= 0) & (lexicon.entry_forms[entries] != looked_up.variants.numbers[variants])
        states = self._tag_states[proposals[:, TAG]]
        return Options(states, hashes, respelt, proposals[:, ORIGIN], shares, entries, variants)

    def _states(self, tag: str) -> tuple[int, int, int]:
        """The states that a tag begins and ends in, and how many pieces it has."""
        pieces = tag.split(PIECE) if self.model.is_nupos else [tag]
        return self._tag_numbers.get(pieces[0], 0), self._tag_numbers.get(pieces[-1], 0), len(pieces)

    def _append(self, options: Options, proposals: Ints) -> None:
        rows, emissions = pool_rows(self.model, options)
        self.pool.extend(rows)
        self.emissions.extend(emissions)
        self.pieces.extend(options.states[:, 2])
        self.forms.extend(options.forms)
        self.proposals.extend(proposals)
        self._shares.extend(options.shares)

    def _append_composed(self, candidates: list[Candidate], shares: Floats, respelt: Array) -> Options:
        self._composed.update(enumerate(candidates, len(self.pool)))
        states = np.array([self._states(each.tag) for each in candidates], np.int32)
        hashes = affixes([each.reg for each in candidates])[:, WHOLE]
        proposals = np.full((len(candidates), ORIGIN + 1), -1, np.int32)
        proposals[:, ORIGIN] = COMPOSED
        options = Options(
            states, hashes, respelt, proposals[:, ORIGIN], shares, proposals[:, ENTRY], proposals[:, ENTRY]
        )
        self._append(options, proposals)
        return options

    def _weighted(self, word: int) -> composites.Weighted:
        first, count = self.spans.all[word].tolist()
        weights = (self._shares.all[first : first + count] * self._expected.all[word]).tolist()
        return [(self.candidate(word, first + each), weight + 1e-30) for each, weight in enumerate(weights)]

    def _compose(self, first: int, looked_up: Lookup) -> None:
        plans = dict(self._plans(first, looked_up))
        if not plans:
            return
        parts = iter(self.numbers([part for plan in plans.values() for part in plan.parts]).tolist())
        candidates, shares, counts = [], [], []
        for word, plan in plans.items():
            found = plan.build([self._weighted(next(parts)) for _ in plan.parts], self._weighted(word))
            total = sum(weight for _, weight in found)
            found = sorted(found, key=lambda pair: -pair[1])[:MOST_CANDIDATES]
            found = [pair for pair in found if pair[1] >= _FAINTEST_COMPOSITE * total] or found[:1]
            candidates += [each for each, _ in found]
            shares += [weight / total for _, weight in found]
            counts.append(len(found))
        words, starts = np.array(list(plans)), offsets(np.array(counts))
        self.spans.all[words] = np.stack([starts[:-1] + len(self.pool), counts], axis=1)
        respelt = np.array([each.reg.replace(PIECE, "") != key_of(each.spe) for each in candidates])
        options = self._append_composed(candidates, np.array(shares, np.float32), respelt)
        self.attributes.all[words] = redescribe(self.model, self.attributes.all[words], options, starts)

    def _plans(self, first: int, looked_up: Lookup) -> list[tuple[int, composites.Plan]]:
        starts = looked_up.variants.starts[:-1]
        shapes, seen = looked_up.variants.shapes[starts].tolist(), looked_up.seen[starts].tolist()
        plans = []
        for word, (shape, count) in enumerate(zip(shapes, seen, strict=True), first):
            plan = composites.user_plan(self.spelling(word), self._user_words) if self._user_words else None
            if plan:
                self.known.all[word], self.evidence.all[word, 1:] = True, -9
            elif self.model.is_nupos and (shape > 3 or not count):
                plan = composites.english_plan(self.spelling(word), shape, count)
            if plan:
                plans.append((word, plan))
        return plans
