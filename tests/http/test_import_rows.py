"""Rows that are no finished experiment: failed, summing up others, or not yet run."""

import statistics
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, ok, real, reals, refused, switch, whole
from tests.support.sheets import as_csv, counts, export, send, values, workbook

TWO = [{"name": "y", "goal": "minimize"}, {"name": "z", "goal": "maximize"}]
MIXED = [real("x"), whole("n", 1, 9), choice("c", "ab")]

# As each program lays its table out. The last row of each is a result of 3.5 at 0.5, 2 and "b".
TABLES = {
    "Optuna": (
        ",number,value,datetime_start,datetime_complete,duration,params_c,params_n,params_x,state\n"
        "0,0,,2026-01-05 10:00:00.1,2026-01-05 10:00:01.2,0 days 00:00:01.1,a,1,0.1,FAIL\n"
        "1,1,0.0,2026-01-05 10:00:02.1,2026-01-05 10:00:03.2,0 days 00:00:01.1,a,1,0.2,PRUNED\n"
        "2,2,,2026-01-05 10:00:04.1,2026-01-05 10:00:05.2,0 days 00:00:01.1,,,0.3,FAIL\n"
        "3,3,,2026-01-05 10:00:06.1,,,a,1.0,0.4,RUNNING\n"
        "4,4,,,,,,,,WAITING\n"
        "5,5,3.5,2026-01-05 10:00:08.1,2026-01-05 10:00:09.1,0 days 00:00:01,b,2.0,0.5,COMPLETE\n",
        ["failed", "abandoned", "pending"],
    ),
    "Optuna, with two header rows": (
        ",number,value,datetime_start,params,params,params,state\n,,,,c,n,x,\n"
        "0,0,0,2026-01-05,a,1,0.1,FAIL\n1,1,3.5,2026-01-05,b,2,0.5,COMPLETE\n",
        ["failed"],
    ),
    "Optuna, with names": (
        "number,value_y,params_c,params_n,params_x,user_attrs_x,state\n0,3.5,b,2,0.5,7,COMPLETE\n",
        [],
    ),
    "Ax": (
        "trial_index,arm_name,trial_status,generation_node,y,x,n,c\n"
        "0,0_0,FAILED,Sobol,0.0,0.1,1,a\n1,1_0,EARLY_STOPPED,Sobol,0.0,0.2,1,a\n"
        "2,2_0,ABANDONED,Sobol,,0.3,1,a\n3,3_0,RUNNING,MBM,0.0,0.4,1,a\n"
        "4,4_0,CANDIDATE,MBM,,0.6,1,a\n5,5_0,COMPLETED,MBM,3.5,0.5,2,b\n",
        ["failed", "abandoned", "abandoned", "pending", "pending"],
    ),
    "BayBE": (",x,n,c,y,BatchNr,FitNr\n0,0.1,1.0,a,9.0,1,1.0\n1,0.5,2.0,b,3.5,2,\n", ["completed"]),
    "Summit": (
        "NAME,x,n,c,y,computation_t,strategy\nTYPE,DATA,DATA,DATA,DATA,METADATA,METADATA\n"
        "0,0.5,2,b,3.5,0.01,LHS\n",
        [],
    ),
    "EDBO+": ("x,n,c,y,priority\n0.1,1,a,PENDING,1.0\n0.5,2,b,3.5,-1.0\n", ["pending"]),
    "NIMO": ("x,n,c,y\n1.0e-01,1.0e+00,a,\n5.0e-01,2.0e+00,b,3.5\n", ["pending"]),
    "Xopt": (
        "xopt_index,x,n,c,y,xopt_runtime,xopt_error,xopt_error_str\n"
        '0,0.1,1,a,,0.2,True,"Traceback:\n  no beam"\n1,0.5,2,b,3.5,0.2,False,\n',
        ["failed"],
    ),
    "a lab's own": (
        "x,n,c,y,Run status,Failed,State,error\n0.1,1,a,0,Aborted,,solid,0\n"
        "0.2,1,a,0,done,1,oil,1\n0.3,1,a,0,not run,,,\n0.5,2,b,3.5,done,no,solid,1\n",
        ["abandoned", "failed", "pending"],
    ),
}


@pytest.mark.parametrize("program", TABLES)
def test_the_tables_of_other_programs_import_as_they_are(new, program):
    study, (file, statuses) = new([real("x", unit="M"), *MIXED[1:]]), TABLES[program]
    assert counts(study, file) == (len(statuses) + 1, 0, 0)
    assert [trial["status"] for trial in study.trials()] == [*statuses, "completed"]
    (best,) = study.best()
    assert best["parameters"] | best["outcomes"] == {"x": 0.5, "n": 2, "c": "b", "y": 3.5}
    assert counts(study, file) == (0, 0, len(statuses) + 1)


def test_unnamed_objectives_are_the_goals_in_order_or_refused(new):
    study, file = new([real("x")], TWO), "values_0,values_1,params_x,state\n1,2,0.5,COMPLETE\n"
    assert '"values_1" was read as the goal "z"' in ok(send(study, file))["warnings"]
    assert values(study) == [{"x": 0.5, "y": 1, "z": 2}]
    refused(send(new([real("x")]), file), 422, saying='no column for ["y"]')
    refused(send(study, "value,params_x\n1,0.5\n"), 422, saying="no column for")
    refused(send(new([real("x")]), "value,x\n1,0.5\n"), 422, saying="no column for")


def test_a_later_round_of_another_program_adds_only_its_news(new):
    study, header = new([real("x")]), "x,y,priority,y_predicted_mean\n"
    counts(study, f"{header}0.1,1,1,0.9\n0.2,PENDING,0,0.3\n")
    assert counts(study, f"{header}0.2,2,-1,1.9\n0.1,1,-1,1.1\n") == (0, 1, 1)


def test_a_failure_in_a_column_that_is_not_read_is_pointed_out(new):
    study, file = new([real("x")]), "x,y,QC\n0.1,0,FAILED\n0.2,5,ok\n"
    assert '"QC" says' in ok(send(study, file, dry_run=True))["warnings"][0]
    counts(study, file, columns={"QC": "status"})
    assert [trial["status"] for trial in study.trials()] == ["failed", "completed"]
    refused(send(study, "x,y,state\n0.1,0,FAILED\n0.2,5,odd\n"), 422, at="/rows/3/state")


RUNS = "Run,x,n,y\nA,0.1,1,60\nB,0.2,2,80\nC,0.6,2,95\n"


@pytest.mark.parametrize(
    "foot",
    [
        "Average,0.3,1.67,78.3\nMax,0.6,2,95\nStd dev,0.26,0.58,17.6\n",
        "Max,0.6,2,95\n",
        "Min:,,,60\nBest,,,95\n",
        "Mean (n=3),0.5,2,70\nMax,0.9,2,99\n",
        ",Average y,,78.3\n",
        "\nØ,0.3,1.667,78.33\n,0.6,2,95\n",
        "Gemiddelde,0.3,1.67,78.3\nAfwijking,0.26,0.577,17.56\n",
        "Average,0.3,1.67,78.3\nAverage,,,70\n",
    ],
)
def test_rows_that_sum_up_others_are_left_out_and_reported(new, foot):
    study = new(MIXED[:2])
    (warning,) = ok(send(study, RUNS + foot))["warnings"]
    numbers = [number for number, line in enumerate(foot.splitlines(), start=5) if line]
    assert warning.endswith(f"were left out: {numbers}")
    assert [point["y"] for point in values(study)] == [60, 80, 95]


@pytest.mark.parametrize(
    "file",
    [
        "by,x,c,y\nAda,0.1,min,60\nBo,0.2,min,80\nMax,0.6,min,95\n",
        "by,x,c,y\nAL,0.1,min,60\nBK,0.2,min,80\nSD,0.6,min,95\n",
        "x,c,y,quality\n0.1,min,60,good\n0.2,min,80,poor\n0.6,min,70,average\n",
        "x,c,y\n0.1,min,60\n0.3,min,80\n0.2,min,70\n",
        "x,c,y\n0.1,min,1\n0.2,min,2\n\n0.3,min,3\n",
        "x,c,y,clear\n0,min,0,y\n0,min,0,n\n0,min,0,n\n",
        "by,x,c,y\nAda,0,min,0\nMax,0,min,0\nMax,0,min,0\n",
        "c,x,y\nmin,0.1,60\nmin,0.2,80\nmax,0.2,80\n",
        "kind,x,c,y\nmean,0.1,min,60\nmean,0.3,min,80\nmean,0.2,min,70\n",
    ],
)
def test_experiments_that_only_resemble_a_summary_are_kept(new, file):
    assert counts(new([real("x"), choice("c", ["min", "max"])]), file) == (3, 0, 0)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 2), st.booleans()), min_size=4))
def test_replicates_are_never_taken_for_a_summary(new, runs):
    file = "x,y\n0,1\n1,1\n" + "".join("\n" * gap + f"{x},{y}\n" for x, y, gap in runs)
    assert counts(new([real("x")]), file, dry_run=True) == (len(runs) + 2, 0, 0)


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.integers(0, 99), min_size=2, max_size=4), min_size=1, max_size=3),
    st.permutations([("Mean", statistics.mean), ("SD", statistics.stdev), ("Max", max)]),
    st.sampled_from([as_csv, workbook]),
)
def test_each_group_of_replicates_may_have_its_own_summary(new, groups, summaries, save):
    study, rows = new([real("x", 0, 9)]), [["sample", "x", "y"]]
    for x, group in enumerate(groups):
        rows += [[f"S{x}", x, y] for y in group]
        rows += [[label, of([x] * len(group)), of(group)] for label, of in summaries]
    counts(study, save(rows))
    assert [point["y"] for point in values(study)] == [y for group in groups for y in group]


def conditions(levels, mark=""):
    """All of them, and the first three with results."""
    rows = [[a, b, mark] for a, b in product(range(levels), repeat=2)]
    return as_csv([list("aby"), *([a, b, b] for a, b, _ in rows[:3]), *rows[3:]])


@pytest.mark.parametrize("mark", ["", "PENDING", "not run"])
def test_a_table_of_all_conditions_needs_a_decision(new, mark):
    study, file = new(reals("ab", 0, 20)), conditions(21, mark)
    refused(send(study, file), 422, at="/query/unmeasured", saying=["438", "unmeasured=skip"])
    answer = ok(send(study, file + "wide,0,\n", unmeasured="skip"))
    assert (answer["imported"], answer["missing_count"], len(study.trials())) == (3, 0, 3)
    assert "without an outcome were left out: [5, 6" in answer["warnings"][0]
    refused(send(study, file + "0,0,trace\n", unmeasured="skip"), 422, saying="trace")
    assert counts(study, file, unmeasured="pending") == (438, 0, 3)
    assert counts(study, file) == (0, 0, 441)
    assert counts(new(reals("ab", 0, 20)), export(study)) == (441, 0, 0)


@pytest.mark.parametrize(
    "space",
    [
        {"parameters": [whole("a", 0, 2), choice("b", [0, 1, 2])]},
        {"parameters": reals("ab", 0, 2, step=1)},
        {"parameters": reals("ab", 0, 900, step=1), "constraints": ["a <= 2", "b <= 2"]},
        {"parameters": reals("ab", 0, 9), "candidates": [{"a": 0, "b": 0}, {"a": 2, "b": 2}]},
        {"parameters": [whole("a", 0, 2), real("b", 0, 9, context=True)]},
    ],
)
def test_rows_without_results_may_not_take_the_last_points_unasked(new, space):
    study, file = new(**space), conditions(3)
    refused(send(study, file), 422, saying="nothing to suggest")
    assert counts(study, file.partition("2,0,")[0]) == (6, 0, 0)


def test_a_repeat_may_be_pending_where_all_was_tried_before(new):
    assert counts(new([switch("on")]), "on,y\n0,1\n1,2\n1,\n") == (3, 0, 0)
