"""Prints the CPU seconds that another tagger takes over the words of a folder of vertical text.

Only tagging is timed: each is handed tokens and sentences. NLTK's perceptron and CRFsuite are first trained on our
own tags for the opening sentences, so that they choose among as many tags as we do. This imports nothing of
adorner, since spaCy may be in an environment of its own.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from html import unescape
from pathlib import Path

Tagged = list[list[tuple[str, str]]]
Tagger = Callable[[list[list[str]]], object]
TRAINING_TOKENS = 15_000


def perceptron(training: Tagged, _: Path) -> Tagger:
    from nltk.tag import PerceptronTagger

    tagger = PerceptronTagger(load=False)
    tagger.train(training, nr_iter=2)
    return lambda sentences: tagger.tag_sents(sentences)


def _features(words: list[str]) -> list[list[str]]:
    """The word, its ending and capital, and its neighbours."""
    lower = ["", *map(str.lower, words), ""]
    return [
        [f"w={own}", f"e2={own[-2:]}", f"e3={own[-3:]}", f"c={word.istitle()}", f"b={before}", f"a={after}"]
        for word, before, own, after in zip(words, lower, lower[1:], lower[2:], strict=False)
    ]


def crfsuite(training: Tagged, folder: Path) -> Tagger:
    import pycrfsuite

    trainer, tagger = pycrfsuite.Trainer("ap", {"max_iterations": 2}, verbose=False), pycrfsuite.Tagger()
    for sentence in training:
        trainer.append(_features([word for word, _ in sentence]), [tag for _, tag in sentence])
    trainer.train(str(folder / "model"))
    tagger.open(str(folder / "model"))
    return lambda sentences: [tagger.tag(_features(words)) for words in sentences]


def spacy(_training: Tagged, _: Path) -> Tagger:
    """Tags and lemmas, without its parser and names."""
    from spacy import load
    from spacy.tokens import Doc

    pipeline = load("en_core_web_sm", exclude=["parser", "ner"])
    return lambda sentences: sum(map(len, pipeline.pipe(Doc(pipeline.vocab, words) for words in sentences)))


def sentences_in(folder: Path) -> Tagged:
    sentences: Tagged = []
    for path in sorted(folder.glob("*.vrt")):
        for line in path.read_text(encoding="utf-8").split("\n"):
            if line.startswith("<s "):
                sentences.append([])
            elif "\t" in line:
                word, tag, *_ = unescape(line).split("\t")
                sentences[-1].append((word, tag))
    return sentences


def main() -> None:
    make = {each.__name__: each for each in (perceptron, crfsuite, spacy)}[sys.argv[1]]
    tagged = sentences_in(Path(sys.argv[2]))
    sentences = [[word for word, _ in sentence] for sentence in tagged]
    with tempfile.TemporaryDirectory() as folder:
        tag = make(tagged[: 1 + len(tagged) * TRAINING_TOKENS // sum(map(len, tagged))], Path(folder))
        started = time.process_time()
        tag(sentences)
        print(time.process_time() - started)


if __name__ == "__main__":
    main()
