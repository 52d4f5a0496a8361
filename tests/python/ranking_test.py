import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.metrics import ndcg_score
from tables import InBatches
from tasks import rows_for, some
from workers import run_workers

import reproboost as rb

ROWS = rows_for("grades")
X, Y, QID = ROWS.values()
SIZES = np.unique(QID, return_counts=True)[1]
ORDER = np.random.default_rng(0).permutation(len(Y))
NDCG = {"objective": "rank:ndcg", "max_depth": 3}
UNBIASED = NDCG | {"lambdarank_unbiased": True}


def digest(data, params=NDCG):
    return rb.digest(rb.train(params, data, 3))


def score(metric, labels, margins, **queries):
    """Of the base margins, as a model of no weight leaves them."""
    data = rb.Dataset(np.zeros((len(labels), 1)), labels, base_margin=margins, **queries)
    history, params = {}, {"eta": 0, "eval_metric": metric}
    rb.train(params, data, 1, evals=[(data, "t")], evals_result=history, verbose_eval=False)
    return history["t"][metric][0]


def test_groups_ids_and_both_kinds_of_weights_are_one_thing():
    weight = np.arange(len(SIZES)) % 3
    by_row = np.repeat(weight, SIZES)
    digests = {
        digest(data)
        for data in (
            rb.Dataset(X, Y, group=SIZES, weight=weight),
            rb.Dataset(X, Y, group=[0, *SIZES, 0], weight=by_row),
            rb.Dataset(**some(ROWS, ORDER), weight=weight),
            rb.Dataset(X, Y, qid=pd.Series(QID, dtype="Float64"), weight=by_row),
            rb.Dataset(**some(ROWS, by_row > 0), weight=weight[weight > 0]),
            rb.DMatrix(X, Y, group=SIZES, weight=weight),
            rb.QuantileDMatrix(**some(ROWS, ORDER), weight=weight),
            rb.QuantileDMatrix(InBatches(4, **some(ROWS, ORDER), weight=by_row[ORDER])),
        )
    }
    assert len(digests) == 1
    assert digest(rb.Dataset(**ROWS)) not in digests


@pytest.mark.parametrize("kind", [rb.Dataset, rb.QuantileDMatrix, rb.ExtMemQuantileDMatrix])
@pytest.mark.parametrize("step", [1, -1])
def test_a_batchs_weights_go_by_its_own_queries(kind, step):
    class Weighing(InBatches):
        def next(self, input_data):
            return super().next(lambda **own: input_data(**own, weight=np.unique(own["qid"]) + 1))

    expected = digest(rb.Dataset(**ROWS, weight=QID + 1))
    assert digest(kind(Weighing(7, **some(ROWS, slice(None, None, step))))) == expected


def test_rows_without_queries_are_one_query():
    pairs = NDCG | {"lambdarank_num_pair_per_sample": 2000}
    margin = np.random.default_rng(0).standard_normal(len(Y))  # Ties go by keys, which differ.
    one = rb.Dataset(X, Y, base_margin=margin, group=[len(Y)])
    assert digest(rb.Dataset(X, Y, base_margin=margin), pairs) == digest(one, pairs)


def test_copies_of_a_query_draw_apart_and_still_have_no_order():
    rows = some(ROWS, np.tile(np.arange(30), 40)) | {"qid": np.arange(1200) // 30}
    params = NDCG | {"lambdarank_pair_method": "mean", "subsample": 0.5}
    assert digest(rb.Dataset(**rows), params) == digest(rb.Dataset(**some(rows, ORDER)), params)


def test_ties_do_not_favour_the_rows_that_come_first():
    """XGBoost scores 1 here, for a model that knows nothing."""
    labels, qid = np.tile([1, 0, 0, 0], 500), np.arange(2000) // 4
    data = {"qid": qid, "row_id": np.arange(2000)}
    assert score("pre@1", labels, np.zeros(2000), **data) == pytest.approx(0.25, abs=0.05)


def test_metrics_by_hand():
    labels, margins, group = [0, 1, 1, 0, 0, 0], [3, 2, 1, 3, 2, 1], {"group": [3, 3]}
    ndcg = (1 / np.log2(3) + 1 / 2) / (1 + 1 / np.log2(3))
    expected = {"ndcg": (ndcg + 1) / 2, "ndcg-": ndcg / 2, "ndcg@1": 1 / 2, "ndcg@1-": 0}
    expected |= {
        "map": (7 / 12 + 1) / 2,
        "map@2-": 1 / 8,
        "pre@2": 1 / 4,
        "auc": (1 / 6 + 1 / 2) / 2,
    }
    for metric, value in expected.items():
        assert score(metric, labels, margins, **group) == pytest.approx(value), metric
    assert score("ndcg-", labels, margins, weight=[3, 1], **group) == pytest.approx(ndcg * 3 / 4)
    with pytest.warns(UserWarning, match="auc leaves out 1 of an evaluation set's queries"):
        assert score("auc", labels, margins, group=[4, 2]) == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("given", "params", "message"),
    [
        ({"group": [500, 500]}, {}, "row 1000 is in no group: their sizes add up to 1000"),
        ({"group": [700, 700], "weight": [1, 2]}, {}, "group 1 starts at row 700 and has the size"),
        ({"group": [1201, -1]}, {}, "group 0 starts at row 0"),
        ({"qid": QID[1:]}, {}, "qid has 1199 values, but the data has 1200 rows"),
        ({"qid": np.r_[QID[:-1], 0.5]}, {}, "row 1199: qid is 0.5, but must be a whole number"),
        ({"qid": pd.array([None, *QID[1:]], "Int64")}, {}, "row 0: qid is nan"),
        ({"qid": QID, "group": SIZES}, {}, "either group or qid"),
        ({"qid": QID, "weight": [1, 2]}, {}, "equal to the number of query groups, 60"),
        ({"qid": QID, "weight": np.r_[2, np.ones(1199)]}, {}, "rows 0 and 1 are in one query"),
        ({"qid": QID, "label": np.r_[Y[:-1], 32]}, {}, "row 1199: label 32 .* `ndcg_exp_gain`"),
        ({"qid": QID, "label": np.r_[1.5, Y[1:]]}, {}, "row 0: label 1.5 is out of range"),
        ({"qid": QID, "label": np.r_[2, Y[1:]]}, {"objective": "rank:map"}, "row 0: label 2"),
        ({"qid": QID, "label": np.c_[Y, Y]}, {}, "needs one label per row"),
        ({"qid": QID}, {"eval_metric": "pre@3"}, r"row \d+: label .* the metric pre@3 needs"),
        ({"qid": QID}, {"lambdarank_pair_method": "top"}, "must be topk or mean"),
    ],
)
def test_bad_input_is_named(given, params, message):
    def train():
        data = rb.Dataset(**{"data": X, "label": Y} | given)
        rb.train(NDCG | params, data, 1, evals=[(data, "t")])

    with pytest.raises(ValueError, match=message):
        train()


def test_a_batch_without_its_queries_is_named():
    class Forgetful(InBatches):
        def next(self, input_data):
            return super().next(
                lambda qid, **own: input_data(**own, qid=None if self.index else qid)
            )

    with pytest.raises(ValueError, match="batch 1 has no qid"):
        rb.Dataset(Forgetful(2, **ROWS))


def test_a_query_on_two_workers_is_named():
    def work(rank):
        return rb.train(NDCG, rb.Dataset(**some(ROWS, slice(601 * rank, 601 * (rank + 1)))))

    assert QID[600] == QID[601]
    for error in run_workers(2, work):
        assert f"the query {QID[600]} has rows on workers" in str(error)


def test_stock_is_not_handed_scattered_queries_as_one():
    matrix = rb.QuantileDMatrix(**some(ROWS, ORDER))
    model = rb.train(NDCG, matrix, 2)
    assert np.array_equal(model.predict(matrix), model.inplace_predict(X[ORDER]))
    for use in (lambda: model.eval(matrix), lambda: xgboost.train(NDCG, matrix)):
        with pytest.raises(ValueError, match="qid must be sorted"):
            use()


def test_position_debiasing_reads_the_order_in_a_query_and_verify_says_so():
    model, mixed = rb.train(UNBIASED, rb.Dataset(**ROWS), 3), rb.Dataset(**some(ROWS, ORDER))
    assert rb.digest(model) != digest(mixed, UNBIASED)
    assert "rows of a query are in another order" in rb.verify(model, mixed).summary


def test_position_debiasing_finds_that_clicks_fall_with_position():
    random, position = np.random.default_rng(0), np.arange(20_000) % 10
    x = random.random((20_000, 2))
    clicks = random.random(20_000) < x[:, 0] / (1 + position)
    model = rb.train(UNBIASED, rb.Dataset(x, clicks, group=[10] * 2000), 10)
    bias = json.loads(model.save_config())["learner"]["objective"]["ti+"]
    assert bias[0] == 1 > bias[1] > bias[4] > bias[9] > 0


def test_a_resume_on_other_data_verifies_with_the_biases_that_it_began_from():
    halves = [rb.Dataset(**some(ROWS, side == QID % 2)) for side in (0, 1)]
    with pytest.warns(UserWarning, match="resumed on other data"):
        model = rb.train({}, halves[1], 2, xgb_model=rb.train(UNBIASED, halves[0], 2))
    assert rb.verify(model, halves)
    assert "only after those before them" in rb.verify(model, halves[1]).summary


@pytest.mark.parametrize("kind", [rb.Dataset, rb.QuantileDMatrix])
def test_cv_keeps_queries_whole_in_any_order(kind):
    weight = np.arange(len(SIZES)) % 3 + 1
    expected = rb.cv(NDCG, rb.DMatrix(**ROWS, weight=weight), 3)
    assert rb.cv(NDCG, kind(**some(ROWS, ORDER), weight=weight), 3).equals(expected)

    def keep(fit, test, params):
        sizes.extend(test.get_group())
        return fit, test, params

    sizes = []
    rb.cv(NDCG, rb.DMatrix(**ROWS), 1, fpreproc=keep)
    assert sorted(sizes) == sorted(SIZES)


def test_the_ranker_takes_queries_in_each_way():
    frame = pd.DataFrame(X, columns=list("abcd"))
    with_column, plain = (
        frame.assign(qid=QID).iloc[ORDER],
        rb.XGBRanker(n_estimators=3, max_depth=3),
    )
    expected = digest(rb.Dataset(**ROWS))
    assert rb.digest(plain.fit(frame, Y, group=SIZES, verbose=False)) == expected
    assert rb.verify(plain, frame, Y, qid=QID)
    assert rb.digest(plain.fit(with_column, Y[ORDER])) == expected
    assert rb.verify(plain, with_column, Y[ORDER])
    assert np.array_equal(plain.predict(with_column), plain.predict(frame)[ORDER])
    with pytest.raises(ValueError, match="`group` or `qid` is required"):
        plain.fit(frame, Y)
    with pytest.raises(ValueError, match="Found both"):
        plain.fit(with_column, Y, qid=QID)


def test_the_rankers_score_is_that_of_training_in_any_order():
    frame = pd.DataFrame(X, columns=list("abcd")).assign(qid=QID)
    ranker = rb.XGBRanker(n_estimators=2, max_depth=2, eval_metric="ndcg@3")
    ranker.fit(frame, Y, eval_set=[(frame, Y)], verbose=False)
    scores = {ranker.score(frame.iloc[rows], Y[rows]) for rows in (ORDER, np.argsort(-Y))}
    assert scores == {ranker.evals_result()["validation_0"]["ndcg@3"][-1]}


def test_the_ranker_stops_early_and_calls_a_metric_on_each_query():
    def at_three(labels, scores):
        return ndcg_score([labels], [scores], k=3)

    held_out = rows_for("grades", seed=1)
    x, y, qid = some(held_out, ORDER).values()
    sets = {"eval_set": [(x, y)], "eval_qid": [qid], "verbose": False}
    stopped = rb.XGBRanker(early_stopping_rounds=2).fit(X, Y, qid=QID, **sets)
    scores = stopped.evals_result()["validation_0"]["ndcg@32"]
    assert stopped.best_iteration == np.argmax(scores) == len(scores) - 3

    ranker = rb.XGBRanker(n_estimators=2, eval_metric=at_three).fit(X, Y, qid=QID, **sets)
    each = [at_three(y[qid == own], ranker.predict(x[qid == own])) for own in np.unique(qid)]
    expected = np.average(each, weights=np.unique(qid, return_counts=True)[1])
    assert ranker.evals_result()["validation_0"]["at_three"][-1] == pytest.approx(expected)
