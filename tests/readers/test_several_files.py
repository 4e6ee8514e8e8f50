import io
from itertools import permutations

import pytest
import xlsxwriter

POOL = "id,text,channel\n1,pay twice,web\n2,app crash,mail\n3,late box,web\n4,new card,mail\n"
FIRST = "id,text,channel,label,row\n1,pay twice,web,billing,2\n2,app crash,mail,tech,3\n"
RIGHT = {"pay twice": "billing", "app crash": "tech", "late box": None, "new card": None}


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize("options", [{}, {"label": "label"}])
@pytest.mark.parametrize(
    "pool, first",
    [
        (POOL, FIRST),
        (POOL, "text,label\npay twice,billing\napp crash,tech\n"),
        (POOL.replace("channel", "category"), FIRST.replace("channel", "category")),
        (
            POOL.replace(",web", ",web,x").replace(",mail", ",mail,y").replace("nel", "nel,zone"),
            FIRST,
        ),
    ],
)
def test_a_named_column_beats_a_guess_in_another_file(corpus, labels, pool, first, options):
    for files in permutations({"pool.csv": pool, "first.csv": first}.items()):
        assert labels(dict(files), **options) == RIGHT
        assert len(corpus(dict(files), **options)) == 4


def test_a_column_that_may_be_labels_under_another_name_stops(labels):
    files = {"first.csv": FIRST, "more.csv": "text,team\nlate box,post\nnew card,billing\n"}
    with pytest.raises(ValueError, match='more.csv: Does the column .team. .*--label "label"'):
        labels(files)
    assert labels(files, label="label") == RIGHT
    assert labels(files, label="team") == RIGHT | {"late box": "post", "new card": "billing"}


def test_files_may_name_their_columns_differently(labels):
    files = {"first.csv": FIRST, "b.csv": "内容,类别\nlate box,tech\n", "c.txt": "tech\tnew card\n"}
    assert labels(files) == RIGHT | {"late box": "tech", "new card": "tech"}


def test_a_short_file_takes_its_columns_from_a_longer_one(labels):
    rows = "".join(f"a longer sentence number {i},{'xy'[i % 2]}\n" for i in range(8))
    files = {"a.csv": "said,team\nshort,y\nsmall,y\n", "b.csv": f"said,team\n{rows}"}
    found = labels(files)
    assert len(found) == 10 and found["short"] == found["small"] == "y"


def test_guesses_among_several_columns_stop(labels):
    other = "text,team\nlate box,post\nnew card,billing\nmore cards,billing\n"
    with pytest.raises(ValueError, match="Which column holds the labels.*'channel', 'team'"):
        labels({"pool.csv": POOL, "other.csv": other})


@pytest.mark.parametrize("in_one_file", [False, True])
def test_the_later_label_wins(corpus, in_one_file):
    first, later = "text,label\npay twice,billing\nold card,billing\n", "pay  twice,tech\n"
    files = (
        {"a.csv": first + later}
        if in_one_file
        else {"a.csv": first, "b.csv": f"text,label\n{later}"}
    )
    docs = corpus(files)
    assert docs[["text", "label"]].to_numpy().tolist() == [
        ["old card", "billing"],
        ["pay  twice", "tech"],
    ]
    place = "a.csv row 4" if in_one_file else "b.csv row 2"
    assert f"'tech' ({place}) replaces 'billing' (a.csv row 2)" in docs.attrs["summary"]


def test_a_blank_takes_no_label_back(labels):
    assert (
        labels({"first.csv": FIRST, "later.csv": "text,label\npay twice,\n"})["pay twice"]
        == "billing"
    )


def test_a_copy_of_a_test_row_stays_a_test_row(corpus):
    whole = "text,label,split\none two,a,train\nthree four,a,test\n"
    docs = corpus({"whole.csv": whole, "fix.csv": "text,label\nthree four,b\n"})
    assert docs.to_numpy().tolist() == [["one two", "a", "train"], ["three four", "b", "test"]]


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-8", "utf-16"])
def test_a_named_encoding_does_not_garble_unicode(labels, saved_as):
    files = {
        "pool.csv": "text\n股市大涨\n主队获胜\n".encode("gbk"),
        "first.csv": "text,label\n股市大涨,财经\n".encode(saved_as),
    }
    assert labels(files, encoding="gb18030") == {"股市大涨": "财经", "主队获胜": None}


def test_a_named_sheet_is_asked_only_of_workbooks_with_several(labels):
    files = {
        "pool.xlsx": workbook(Log=[[1], [2], [3], [4]], Tickets=[["text"], ["one"], ["two"]]),
        "first.xlsx": workbook(Sheet1=[["text", "label"], ["one", "a"]]),
    }
    assert labels(files, sheet="tickets") == labels(files) == {"one": "a", "two": None}


def test_two_sheets_of_documents_stop(labels):
    book = workbook(May=[["text"], ["one"]], June=[["text"], ["two"], ["three"]])
    with pytest.raises(ValueError, match="Pass --sheet. The sheets are May, June"):
        labels({"a.xlsx": book})


def test_a_text_that_a_spreadsheet_cut_is_the_same_document(labels):
    long = "long word " * 4000
    first = workbook(Sheet1=[["text", "label"], [long[:32_767], "a"]])
    files = {"pool.csv": f"text\n{long}end\nshort\n", "first.xlsx": first}
    assert labels(files) == {f"{long}end": "a", "short": None}
    with pytest.raises(ValueError, match="first.xlsx row 2: A spreadsheet cut this text"):
        labels(files | {"pool.csv": f"text\n{long}end\n{long}other\n"})
