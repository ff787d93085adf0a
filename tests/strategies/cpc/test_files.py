import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import UserError
from strategies import read_keywords
from strategies.cpc.files import tables
from strategies.cpc.files.corpus import join_files, write_predictions
from strategies.cpc.files.money import read_amount


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "keywords.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(saved_as))
        return read_keywords(path, **options)

    return read


def workbook(*sheets):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(len(sheets))
    listed = "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{relations}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
    )
    root = f'<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for n, rows in enumerate(sheets):
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            )
    return data.getvalue()


PLANNER = (
    "Keyword Stats\nMay 1, 2024 - May 31, 2024\n"
    "Keyword\tCurrency\tTop of page bid (low range)\tTop of page bid (high range)\n"
    'red shoes\tEUR\t"0,10"\t"1,25"\ntotal wine\tEUR\t1\t"1.200,50"\nrare\tEUR\t\t\n'
)
SAME = {
    "plain": ("keyword,cpc\nred shoes,1.25\ntotal wine,1200.5", None),
    "excel": (
        "\ufeffsep=;\r\nKEYWORD ;Cpc\r\nred shoes;1,25 €\r\n;\r\ntotal wine;1\u00a0200,50 €\r\n",
        "EUR",
    ),
    "planner": (PLANNER.encode("utf-16"), "EUR"),
    "decoys": (
        "Parent Keyword,CPS,Keyword,Max. CPC,CPC (USD)\na,9,red shoes,7,1.25\nb,9,total wine,7,1200.5",
        "USD",
    ),
    "seed": ('Keyword,Suggestion,Cost Per Click\nx,red shoes,$1.25\nx,total wine,"$1,200.50"', "$"),
    "ads report": (
        "Search keyword report\nAll time\nKeyword status,Keyword,Currency code,Max. CPC,Avg. CPC\n"
        'Enabled,red shoes,GBP,3,1.25\nPaused,total wine,GBP,3,"1,200.50"\n'
        "Total: Account, --,GBP, --,4.00\n,Total: Keywords,GBP, --,4.00\n,Total,GBP,,5\n",
        "GBP",
    ),
    "german": (
        "Keyword;Währungscode;Durchschn. CPC\nred shoes;EUR;1,25\ntotal wine;EUR;1200,5\nGesamt: Konto;EUR;3",
        "EUR",
    ),
    "rupees": ("Keyword|CPC\nred shoes|Rs. 1.25\ntotal wine|₹1,200.50", "INR"),
    "workbook": (
        workbook([["notes"]], [["Title"], ["Keyword", "CPC"], ["red shoes", 1.25], ["total wine", 1200.5]]),
        None,
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_rows(read, form):
    text, currency = SAME[form]
    found = read(text)
    assert (found.keywords, found.prices.tolist()) == (["red shoes", "total wine"], [1.25, 1200.5])
    assert found.currency == currency


def test_skipped_rows_are_counted_by_reason(read):
    found = read(f"keyword,cpc\na,1\nb,0\nc,\nd,-2\ne,cheap\n,3\nTotal,9\n{'x' * 501},1\n")
    assert found.skipped == {
        "no price": 2,
        "bad price": 2,
        "no keyword": 1,
        "total": 1,
        "keyword too long": 1,
    }
    assert "skipped 7" in found.summary


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("keyword,cpc\n", "nothing below the header"),
        ("keyword,cpc\na,0\n", "no price: 1"),
        ("keyword,volume\na,1\n", "no price column among 'keyword', 'volume'"),
        ("query,term,cpc\na,b,1\n", "several keyword columns"),
        ("thing,cpc\na,1\n", "--keyword-column"),
        ("keyword,CPC (USD),CPC (EUR)\na,1,2\n", "several price columns"),
        ("keyword,cpc\na,$1\nb,€2\n", r"mixed currencies: \$ \(line 2\) and EUR \(line 3\)"),
        ("keyword,currency,cpc\na,USD,1\nb,CAD,2\n", "mixed currencies"),
        ("keyword,CPC (USD)\na,1\nkeyword,CPC (EUR)\nb,2\n", "mixed currencies"),
        ("keyword;cpc\na;2\nb;1,234\n", "line 3: '1,234' could be 1.234 or 1234"),
        ("keyword,cpc\na,1,25\n", "line 2 has more cells"),
        ('keyword,cpc\n"a,1\nb,2\n', "line 2 has a stray quote"),
        ("keyword,cpc\ncafé,1\n".encode("cp1252"), "--encoding"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
        (workbook(*[[["Keyword", "CPC"], ["a", 1]]] * 2), "several sheets"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_doubtful_file_is_refused_with_the_cause(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    options = {"keyword_column": "ding", "cpc_column": "b", "decimal": ",", "encoding": "cp1252"}
    found = read("Ding;A;B\ncafé;1;1,234\n", "cp1252", **options)
    assert (found.keywords, found.prices.tolist()) == (["café"], [1.234])


def test_other_cells_settle_the_decimal_mark(read):
    assert read("keyword;cpc\na;1,234\nb;0,5\n").prices.tolist() == [1.234, 0.5]
    assert read("keyword;cpc\na;1,234\nb;0.5\n").prices.tolist() == [1234, 0.5]


@pytest.mark.parametrize(
    "text", ["a, b\nquery\nc\n", 'Keyword\n"a, b"\nquery\n\nc', 'keyword,cpc\n"a, b",\nquery,0\nc,1\n']
)
def test_keywords_to_predict_need_no_price_or_header(read, text):
    assert read(text, priced=False).keywords == ["a, b", "query", "c"]


def test_files_of_different_currencies_do_not_join(read):
    dollars, usd, euros = (read(f"keyword,cpc\na,{price}") for price in ("$1", "2 USD", "€1"))
    assert join_files({"a": dollars, "b": usd})[2] == "USD"
    with pytest.raises(UserError, match="mixed currencies"):
        join_files({"a": usd, "b": euros})


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="split it"):
        read("keyword,cpc\na,1\n")


def test_a_formula_is_written_as_text():
    file = io.StringIO()
    write_predictions(file, [("=cmd", 1, 0.5, 2, 0.9)])
    assert file.getvalue().splitlines()[1] == "'=cmd,1.0000,0.5000,2.0000,0.9000"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1, 10**10), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["{}", "${}", "{} €"])
)
def test_written_prices_read_back(cents, marks, form):
    text = form.format(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert read_amount(text).readings == {marks[1]: cents / 100}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(["", "keyword,cpc\n"]),
    st.text('ab1.,;"\t\r\n\x00\x0c\u2028$e- ', max_size=30),
    st.booleans(),
)
def test_any_text_is_read_or_refused(tmp_path_factory, header, body, priced):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes((header + body).encode())
    try:
        found = read_keywords(path, priced=priced)
    except UserError:
        return
    assert found.keywords and (found.prices > 0).sum() == priced * len(found.keywords)
