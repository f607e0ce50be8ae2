"""Only classic NUPOS tells the `there` of "there is" from that of "go there". This tells them apart in other texts."""

import numpy as np

from adorner.tagging import nupos
from adorner.tagging.concord import Role, roles_of
from adorner.tagging.lexicon import PIECE
from adorner.training.corpora.corpus import Corpus

_THERE = "av:a-acp"
_OPENS_A_SUBJECT = ("d", "pi", "crd")


def mark_empty_subjects(corpus: Corpus) -> None:
    opens_with_there = np.array([label.tag.partition(PIECE)[0] == _THERE for label in corpus.labels])
    for text in (text for text in corpus.texts if text.tagset != "nupos"):
        for place in np.flatnonzero(opens_with_there[text.labels]).tolist():
            around = text.labels.take([place - 1, place, place + 1], mode="clip")
            before, label, after = (corpus.labels[number] for number in around.tolist())
            following = (label.tag.partition(PIECE)[2] or after.tag).partition(PIECE)[0]
            inverted = roles_of(before.tag) & Role.TAKES_PARTICIPLE and following.startswith(_OPENS_A_SUBJECT)
            is_auxiliary = roles_of(following) & (Role.TAKES_INFINITIVE | Role.TAKES_PARTICIPLE)
            if inverted or (is_auxiliary and roles_of(following) & Role.FINITE):
                tag = nupos.EMPTY_SUBJECT + label.tag.removeprefix(_THERE)
                text.labels[place] = corpus.number(label._replace(tag=tag))
