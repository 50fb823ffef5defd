import pytest

from annotation import InputError, Workspace


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with Workspace(str(tmp_path_factory.mktemp("weights") / "test.db")) as opened:
        yield opened


@pytest.fixture
def imported(workspace, tmp_path):
    def weights(text, kind="queries", **options):
        project = workspace.create_project(tmp_path.name + str(len(workspace.projects())))
        (tmp_path / "file.csv").write_text(text)
        project.import_data(**{kind: [tmp_path / "file.csv"]}, **options)
        return [project.query(query_id).weight for query_id in project.query_texts()]

    return weights


def table(header, cells):
    return f"query;{header}\n" + "".join(f"lamp {n};{cell}\n" for n, cell in enumerate(cells))


def test_numbers_are_read_as_people_type_them(imported):
    for header, read in {
        "Search Volume": {
            "1,200": 1200,
            "35": 35,
            "2.5k": 2500,
            "1,00,000": 1e5,
            "0": 0,
            "n/a": None,
            "": None,
        },
        "freq": {"1.200,5": 1200.5, "0,25": 0.25, "12 %": 0.12, "1 200": 1200},
        "weight": {"1.125": 1.125, "2": 2, "1e-5": 1e-5, ".5": 0.5},
    }.items():
        assert imported(table(header, read)) == list(read.values())


def test_a_weight_that_is_wrong_or_unclear_is_refused_with_its_line(imported):
    for cell, problem in {
        "-3": "is negative",
        "lots": "is not a number",
        "1.200": "thousands or decimals",
    }.items():
        with pytest.raises(
            InputError, match=f'line 4: the weight "{cell}" in the column "frequency" .*{problem}'
        ):
            imported(table("frequency", [35, 4, cell]))
    with pytest.raises(InputError, match=r"line 3: query .* has the weight 5 here, and 3 in .*line 2"):
        imported("query,count\nlamp,3\nlamp,5\n")
    with pytest.raises(InputError, match="line 4: this row is the total"):
        imported("query,count\nlamp,3\nrug,5\nGrand total,8\n")


def test_only_a_number_that_belongs_to_the_query_is_its_weight(imported):
    assert imported(table("frequency", ["daily", "weekly"])) == [None, None]
    assert imported(table("importance", [3, 1]), columns={"weight": "importance"}) == [3, 1]
    pairs = "query,passage,weight\nlamp,A desk lamp,{}\nlamp,A floor lamp,{}\nrug,A wool rug,{}\n"
    assert imported(pairs.format(9, 9, 2), "pairs") == [9, 2]
    assert imported(pairs.format(0.4, 3, 2), "pairs") == [None, None]
    assert imported('question,contexts,frequency\nlamp,"[""A lamp""]",9\nrug,[],2\n', "runs") == [9, 2]
