"""Lifting runs of tokens out before parsing changes nothing but the speed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adorner.corpus.reader import read_sentences, read_tokens
from adorner.corpus.runs import Runs
from adorner.errors import AdornerError

LEAVES = st.sampled_from(
    [
        '<w pos="n1" id="a-1" ord="1">ſea</w>',
        '<w xml:id="a-2" lemma="and" join="right">&amp;</w>',
        '<w id="a-3" reg="a > b" eos="1">y∣e</w>',
        '<w id="a-4" grid="4">x</w>',
        '<w part="I" xml:id="a-5.1">vn</w>',
        '<w part="F" xml:id="a-5.2">to</w>',
        '<pc xml:id="a-6">,</pc>',
        '<pc unit="sentence" xml:id="a-7"/>',
        '<!-- <w id="a-8">no</w> -->',
        '<pb n="2"/>',
        " ",
        "\n  ",
    ]
)
PARENTS = st.sampled_from(["p", "l", "note", "hi", "sup", "figDesc", "c"])
MARKUP = st.recursive(
    LEAVES,
    lambda inner: st.builds(lambda name, parts: f"<{name}>{''.join(parts)}</{name}>", PARENTS, st.lists(inner)),
    max_leaves=25,
)


@settings(max_examples=80)
@given(st.lists(MARKUP, max_size=6))
def test_the_parser_alone_finds_the_same(tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "runs.xml"
    path.write_text(f'<TEI><w id="a-0">O</w>{"".join(parts)}</TEI>', encoding="utf-8")
    lifted = list(read_sentences(path))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runs, "lift", lambda self, chunk: chunk)
        assert lifted == list(read_sentences(path))


def test_tokens_are_lifted():
    assert b"<w" not in Runs(b"", False).lift(b'<p><w id="a" ord="1">b</w> <w xml:id="c">d</w></p>')


@pytest.mark.parametrize(
    ("prolog", "content", "encoding", "tok"),
    [
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', "Ã©", "latin-1", "Ã©"),
        ('<?xml version="1.0" encoding="UTF-16"?>', "ſo", "utf-16", "ſo"),
        ('<!DOCTYPE TEI [<!ENTITY s "ſ">]>', "&s;o", "utf-8", "ſo"),
    ],
)
def test_a_files_own_encoding_and_entities_hold(tmp_path, prolog, content, encoding, tok):
    (tmp_path / "a.xml").write_text(f'{prolog}<TEI><w id="a">{content}</w></TEI>', encoding=encoding)
    assert [token.tok for token in read_tokens(tmp_path)] == [tok]


@pytest.mark.parametrize("fault", ["</q>", '<w id="b">&nbsp;</w>', '<w pos="a" pos="b" id="b">b</w>'])
def test_a_fault_is_reported_on_its_own_line(tmp_path, fault):
    (tmp_path / "a.xml").write_text("<TEI>\n" + '<w id="a">a</w>\n' * 20_000 + fault + "</TEI>")
    with pytest.raises(AdornerError, match=r"line 20,?002"):
        list(read_tokens(tmp_path))
