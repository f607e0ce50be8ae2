import pytest

from adorner.corrections.comparing import diff
from adorner.corrections.records import Correction
from adorner.errors import AdornerError

BODY = "<p>The king rode forth<note>See Hall.</note> and the horse man came into the kingdome.</p>"


def listed(one, other):
    return [(each.tok, each.attribute, each.a, each.b) for each in diff(one.path, other.path)]


def test_the_same_adornment_in_two_profiles(adorned):
    assert listed(adorned(BODY), adorned(BODY, "tei")) == []


def test_the_same_tags_under_other_names(adorned):
    assert listed(adorned(BODY), adorned(BODY, tagset="nupos3")) == []


def test_values_and_divisions(adorned):
    one, other = adorned(BODY), adorned(BODY)
    other.apply(
        [
            Correction(one.token("king").id, {"lem": "monarch"}),
            Correction(one.token("forth").id, {"eos": "1"}),
            Correction(one.token("horse").id, {"reg": "horseman", "lem": "horseman", "pos": "n1"}, join=1),
            Correction(one.token("kingdome").id, {"reg": "a b", "lem": "a b", "pos": "n1 n1"}, ("king", "dome")),
        ]
    )
    assert listed(one, other) == [
        ("king", "lem", "king", "monarch"),
        ("forth", "eos", "0", "1"),
        ("horse man", "tokens", "horse + man", "horse man"),
        ("kingdome", "tokens", "kingdome", "king + dome"),
    ]


def test_words_that_only_one_file_has(adorned):
    longer = BODY.replace("rode", "then rode").replace("</p>", "</p><p>Finis</p>")
    found = [each for each in listed(adorned(BODY), adorned(longer)) if each[1] == "tokens"]
    assert found == [("then", "tokens", "", "then"), ("Finis", "tokens", "", "Finis")]


def test_different_texts(adorned):
    with pytest.raises(AdornerError, match="not the same text"):
        listed(adorned(f"<p>{'one two ' * 200}</p>"), adorned(f"<p>{'red blue ' * 200}</p>"))


def test_command(adorned, adorner_process):
    one, other = (adorned("<p>The king. The king.</p>") for _ in range(2))
    other.apply([Correction(each.id, {"lem": "monarch"}) for each in one.tokens() if each.tok == "king"])
    result = adorner_process("diff", one.path, other.path, "--summary")
    assert result.stdout == b"count\ttok\tattribute\ta\tb\n2\tking\tlem\tking\tmonarch\n"
