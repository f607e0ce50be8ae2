"""What the page is told of a review."""

from typing import Any

import numpy as np

from adorner.corrections.columns import action_of, originals
from adorner.corrections.records import Correction
from adorner.review.desk import Desk, Standing
from adorner.review.index import Query

Json = dict[str, Any]

PAGE_ROWS = 100
_PASSAGE_REACH = 70
_MOST_READINGS = 9


def overview(desk: Desk) -> Json:
    texts = desk.words.texts
    return {
        "works": [{"n": n, "id": text.work.id, "title": text.work.title} for n, text in texts.items()],
        "tags": {text.limits.tagset: dict(text.limits.tags) for text in texts.values()},
    }


def progress(desk: Desk) -> Json:
    return desk.index.progress() | {"unwritten": len(desk.unwritten)}


def page(desk: Desk, query: Query, start: int) -> Json:
    """Rows from rank `start` on, so that words which have dropped out of the search do not shift the next page."""
    numbers, ranks = desk.index.search(query)
    first = int(np.searchsorted(ranks, start))
    last = first + PAGE_ROWS
    found = [row(desk.standing(word)) for word in desk.words.numbered(numbers[first:last].tolist())]
    return {"total": len(numbers), "rows": found, "next": int(ranks[last]) if last < len(ranks) else None}


def row(standing: Standing) -> Json:
    word, pending = standing.word, standing.pending
    return originals(standing.token) | {
        "id": word["id"],
        "left": word["before"],
        "right": word["after"],
        "confidence": word["confidence"],
        "status": standing.status.name.lower(),
        "corrected": standing.token.corrected,
        "pending": _request(pending) if pending else None,
        "version": standing.version,
    }


def detail(desk: Desk, name: str) -> Json:
    """A word with its passage, the other ways to read it, and what people have said of it."""
    standing = desk.find(name)
    word, token = standing.word, standing.token
    text, runner_up = desk.words.text_of(word), desk.words.citation(word).doubt.runner_up
    counts = desk.index.readings(token.spe)
    offered = [(runner_up.reg, runner_up.lem, runner_up.pos)] if runner_up else []
    others = dict.fromkeys([*offered, *(reading for reading, _ in counts.most_common())])
    others.pop((token.reg, token.lem, token.pos), None)
    shown = ("id", "spe", "space_after", "starts_line", "block", "stream", "element")
    return row(standing) | {
        "work": text.work.title or text.work.id,
        "page": word["page"],
        "element": word["element"],
        "tagset": text.limits.tagset,
        "has_spe": text.limits.has_spe,
        "following": [each.tok for each in desk.words.spot(word, 1).following],
        "touches_next": not token.space_after,
        "like": counts[token.reg, token.lem, token.pos],
        "readings": [
            {
                "reg": reg,
                "lem": lem,
                "pos": pos,
                "count": counts[reg, lem, pos],
                "is_runner_up": (reg, lem, pos) in offered,
            }
            for reg, lem, pos in list(others)[:_MOST_READINGS]
        ],
        "passage": [{key: each[key] for key in shown} for each in desk.words.around(word, _PASSAGE_REACH)],
        "edits": [
            _request(entry.correction) | {"n": entry.n, "state": entry.state} for entry in sorted(standing.entries)
        ],
    }


def _request(correction: Correction) -> Json:
    return {
        "values": dict(correction.values),
        "action": action_of(correction),
        "who": correction.who,
        "when": correction.when,
        "comment": correction.comment,
    }
