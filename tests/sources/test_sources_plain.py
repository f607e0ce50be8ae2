import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from adorner.errors import AdornerError
from adorner.sources import parse
from adorner.sources.plain import text_to_xml


def body(*chunks):
    return etree.fromstring("".join(text_to_xml(enumerate(chunks), "a & b"))).find(".//{*}body")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_blank_lines_part_paragraphs(tmp_path, encoding, line_end):
    path = tmp_path / "essay.txt"
    path.write_text("\n\nOne <line>\n& the ſame.\n \n\nTwo | y^e\n\n", encoding, newline=line_end)
    paragraphs = parse(path).findall(".//{*}body/{*}p")
    assert [p.text.strip() for p in paragraphs] == ["One <line>\n& the ſame.", "Two | y^e"]


def test_control_characters_are_kept_as_markup():
    assert b'a<pb break="yes"/>b<lb break="yes"/>c<?character U+001A?>' in etree.tostring(body("a\fb\vc\x1a"))


@given(st.text("ab<&]> \t\n\n"), st.integers(0, 10))
def test_nothing_is_lost_wherever_chunks_are_cut(text, cut):
    whole = body(text)
    assert whole.xpath("string()") == text
    assert etree.tostring(body(text[:cut], text[cut:])) == etree.tostring(whole)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused_and_never_misread(tmp_path, encoding):
    path = tmp_path / "essay.txt"
    path.write_text("wée", encoding)
    with pytest.raises(AdornerError, match=r"line 1: .* not UTF-8"):
        parse(path)
