"""The template notebook, run as a user would run it on files that the course does not ship."""

import pickle

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from tests.cases import ROOT
from tests.practice.tables import TRUTH, shop

NOTEBOOK = nbformat.read(ROOT / "notebooks" / "extras" / "your_own_data.ipynb", as_version=4)
SETTINGS, *CELLS = [cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code"]
TABLE = pd.concat(shop(), axis=1)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
SEMICOLONS = TABLE.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)


@pytest.fixture
def run(tmp_path):
    def run(content, *, cells=2, target="spend", **settings):
        file, names = tmp_path / "table.csv", {}
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        exec(SETTINGS, names)
        names.update(FILE=file, TARGET=target, **settings)
        for cell in CELLS[:cells]:
            exec(cell, names)
        return names

    with plt.rc_context():
        yield run
    plt.close("all")


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (SEMICOLONS, "sep=';'", {"sep": ";", "decimal": ","}),
        (CSV.replace(",", "\t"), r"sep='\\t'", {"sep": "\t"}),
        (CSV.replace(",", ", "), "skipinitialspace", {"skipinitialspace": True}),
        ("Sales\n\n" + CSV, "header=1", {"header": 1}),
        ("Sales,,,,,\n,,,,,\n" + CSV, "header=2", {"header": 2}),
        ("Sales\nin euros\n" + CSV, "skiprows", {"skiprows": 2}),
        (BODY, "names=", {"names": list(TABLE)}),
        (HEADER + "\n" + BODY.replace("\n", ",\n"), "index_col=False", {"index_col": False}),
        (CSV.encode("utf-16"), "encoding='utf-16'", {"encoding": "utf-16"}),
        (CSV + f",,Total,,,{TABLE['spend'].sum()}\n", "skipfooter", {"nrows": len(TABLE)}),
    ],
    ids=lambda value: "" if len(value) > 30 else None,
)
def test_a_misread_file_names_the_option_that_reads_it_rightly(run, content, message, remedy):
    with pytest.raises(ValueError, match=message):
        run(content)
    names = run(content, READ_OPTIONS=remedy)
    pd.testing.assert_frame_equal(names["X"], run(CSV)["X"])
    assert np.allclose(names["y"], TABLE["spend"]) and names["checked"].notes == []


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.rename(columns=str.title), "Did you mean 'Spend'"),
        (TABLE.assign(day=pd.date_range("2024-01-01", periods=200)), "'day' holds dates"),
        (TABLE.assign(spend=["a"] * 198 + ["b"] * 2), "fewer of 'b'"),
        (TABLE.assign(spend=["yes", "no", "Yes", "no"] * 50), "differ only in capitals"),
        (TABLE.assign(spend=1.5), "in every row"),
        (TABLE[:9], "at least 15 rows"),
        (TABLE[:0], "no row in which"),
        (TABLE[["spend"]], "No column is left"),
    ],
)
def test_an_unusable_table_names_the_cause(run, table, message):
    with pytest.raises(ValueError, match=message):
        run(table)


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "left_out"),
    [
        ("row", np.arange(200), True),
        ("row", RNG.permutation(200) + 1000.0, True),
        ("Unnamed: 0", np.sort(RNG.choice(9000, 200, replace=False)), True),
        ("CustomerID", RNG.integers(1, 60, 200), True),
        ("invoice_no", RNG.choice(10**6, 200, replace=False), True),
        ("email", [f"user{k}@example.com" for k in range(200)], True),
        ("ref", RNG.choice(10**6, 200, replace=False), False),
        ("ref", RNG.choice(RNG.integers(10**6, 10**7, 50), 200), False),
        ("patient", RNG.integers(1, 60, 200), False),
        ("who", [f"P{k % 50}" for k in range(200)], False),
        ("stamp", 2024 + np.arange(200) / 1000, False),
    ],
)
def test_no_identifier_is_used_in_silence(name, values, left_out):
    table = TABLE.assign(**{name: values})
    checked = cu.check_table(table, "spend")
    (note,) = checked.notes
    assert repr(name) in note and "identifier" in note
    assert (name not in checked.X) == left_out
    assert name in cu.check_table(table, "spend", keep=[name]).X


def test_ordinary_columns_are_not_taken_for_identifiers():
    for load in (cu.load_diabetes, cu.load_gasoline, cu.load_penguins):
        X, y = load()
        assert cu.check_table(pd.concat([X, y], axis=1), y.name).X.shape == X.shape
    table = TABLE.assign(COVID=RNG.integers(0, 5, 200), pipe_id=RNG.random(200))
    assert cu.check_table(table, "spend").X.shape[1] == 7


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (TABLE.assign(cents=100 * TABLE["spend"] + 0.5), "copy of 'cents'"),
        (TABLE.assign(spend=TABLE["region"].str.upper()), "copy of 'region'"),
        (TABLE.fillna({"income": -999}), "'income' holds '-999.0'"),
        (TABLE.fillna({"colour": "RED"}), "count as different levels"),
        (TABLE.assign(blank=None), "'blank': empty or constant"),
        (pd.concat([TABLE, TABLE[:3]]), "repeat an earlier row: 3"),
        (TABLE.assign(spend=TABLE["spend"].where(TABLE.index > 3)), "missing: 4 of 200"),
        (TABLE.assign(spend=TABLE["age"] % 4), "read as classes"),
    ],
)
def test_what_deserves_a_look_is_noted(table, note):
    assert note in repr(cu.check_table(table, "spend"))


@pytest.mark.slow
def test_a_grouped_table_with_an_identifier_ends_in_a_saved_pipeline(run, tmp_path):
    table = TABLE.sort_values("spend").assign(row=range(200), shop=np.arange(200) % 12)
    names = run(table, cells=None, GROUP="shop", SAVE_AS=tmp_path / "model.pickle")
    assert names["kept"] == TRUTH == sorted(names["stability"].selected)
    assert pickle.loads((tmp_path / "model.pickle").read_bytes()).score(*shop(seed=1)) > 0.85


@pytest.mark.slow
def test_a_time_ordered_table_of_classes_ends_in_a_classifier(run):
    table = TABLE[["age", "region"]].assign(spend=np.where(TABLE["age"] > 50, "old", "young"))
    names = run(table, cells=None, IN_TIME_ORDER=True)
    assert names["kept"] == ["age"]
    assert names["loaded"].predict(pd.DataFrame({"age": [20, 75]})).tolist() == ["young", "old"]


def test_recoding_drops_a_rare_class_and_turns_a_code_into_a_gap(run):
    table = TABLE.assign(
        spend=["a", "b"] * 99 + ["rare "] * 2, score=np.r_[-99, np.arange(199) % 7]
    )
    names = run(table, RECODE={"spend": {"rare": None}, "score": {-99: None}})
    assert names["y"].value_counts().to_dict() == {"a": 99, "b": 99}
    assert names["X"]["score"].isna().sum() == 1 and names["X"]["score"].min() == 0


@pytest.mark.slow
def test_the_coefficients_of_two_classes_are_headed_by_the_class_that_they_favour(run):
    score = np.random.default_rng(0).standard_normal(200)
    table = pd.DataFrame({"score": score, "spend": np.where(score > 0, "high", "low")})
    assert run(table, cells=len(CELLS))["coefs"].loc["score", "low"] < 0
