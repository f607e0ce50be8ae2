import conllu
import pandas
import pytest

import adorner

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>{}</title></titleStmt>"
    "<sourceDesc><bibl><date>{}</date></bibl></sourceDesc></fileDesc></teiHeader>"
)
CORPUS = (
    f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0" xml:id="all">{HEADER.format("Tracts", 1990)}'
    f'<TEI xml:id="a">{HEADER.format("First", 1548)}<text><body><p>{"He came. " * 3000}</p></body></text></TEI>'
    f"<TEI>{HEADER.format('Blank', 1600)}<text><body/></text></TEI>"
    f"<TEI>{HEADER.format('Last', 1683)}<text><body><p><note>See</note> She went.</p></body></text></TEI></teiCorpus>"
)
EXPECTED = {("a", "First", 1548): 9000, ("all-3", "Last", 1683): 4}


@pytest.fixture(scope="module", params=["morphadorner", "tei"])
def corpus(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "tracts.xml").write_text(CORPUS, encoding="utf-8")
    adorner.adorn_files(folder / "tracts.xml", folder / "adorned", adorner.Options(request.param))
    return folder / "adorned"


def sizes(frame):
    return frame.groupby(["work", "title", "year"], observed=True).size().to_dict()


def test_each_text_of_a_corpus_has_its_own_title_and_date(corpus, tmp_path):
    for to in ("tsv", "parquet", "conllu", "vrt"):
        assert not adorner.export_files(corpus, tmp_path, adorner.ExportOptions(to)).failed
    assert sizes(adorner.read_dataframe(corpus)) == EXPECTED
    assert sizes(pandas.read_csv(tmp_path / "tracts.tsv", sep="\t")) == EXPECTED
    assert sizes(pandas.read_parquet(tmp_path / "tracts.parquet")) == EXPECTED
    sentences = conllu.parse((tmp_path / "tracts.conllu").read_text(encoding="utf-8"))
    assert [each.metadata["title"] for each in sentences if "newdoc id" in each.metadata] == ["First", "Last"]
    assert (tmp_path / "tracts.vrt").read_text(encoding="utf-8").count("</text>") == 2
