"""What holds for each way of extracting features."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import course_utils as cu

METHODS = {
    "pca": lambda X, y, size=2: cu.pca(X, size),
    "standardised pca": lambda X, y, size=2: cu.pca(X, size, standardize=True),
    "lda": lambda X, y, size=2: cu.lda(X, y, size),
    "pursuit": lambda X, y, size=2: cu.projection_pursuit(X, size),
    "clusters": lambda X, y, size=2: cu.cluster_variables(X, size),
    "kernel": lambda X, y, size=2: cu.kernel_pca(X, size),
    "fourier": lambda X, y, size=2: cu.fourier_features(X, size),
    "haar": lambda X, y, size=2: cu.haar_features(X, size),
}
X, y = cu.load_iris()


def each(*, but=()):
    names = [name for name in METHODS if name not in but]
    return pytest.mark.parametrize("fit", [METHODS[name] for name in names], ids=names)


@each()
def test_a_new_row_gets_the_same_features_alone_or_in_company(fit):
    found = fit(X[::2], y[::2])
    together = found.transform(X[1::2])
    assert together.index.equals(X.index[1::2]) and list(together) == found.feature_names
    assert together.std().min() > 0.1
    assert np.allclose(found.transform(X.to_numpy()[[7]]), together.loc[[7]])
    assert np.allclose(found.transform(X[1::2].iloc[:, ::-1]), together)


@each()
def test_features_and_their_signs_do_not_depend_on_the_order_of_the_rows(fit):
    order = np.random.default_rng(0).permutation(len(X))
    shuffled = fit(X.iloc[order], y.iloc[order])
    assert np.allclose(shuffled.transform(X), fit(X, y).transform(X), atol=1e-5)


@each(but=["fourier", "haar", "clusters"])
def test_the_order_of_the_columns_does_not_matter(fit):
    assert np.allclose(fit(X.iloc[:, ::-1], y).transform(X), fit(X, y).transform(X), atol=1e-5)


@each(but=["fourier", "haar"])
def test_a_large_offset_and_a_constant_column_change_nothing(fit):
    other = X.assign(constant=0.1) + 1e8
    assert np.allclose(fit(other, y).transform(other), fit(X, y).transform(X), atol=1e-4)


@each(but=["pca", "kernel", "fourier", "haar"])
def test_units_do_not_matter_once_standardised(fit):
    units = [1e-9, 1, 1e9, 3]
    found, usual = fit(X * units, y), fit(X, y)
    assert np.allclose(found.transform(X * units), usual.transform(X), atol=1e-5)
    assert np.allclose(found.reconstruct(X * units) / units, usual.reconstruct(X), atol=1e-5)


@each(but=["kernel", "lda"])
def test_all_the_features_together_rebuild_new_rows(fit):
    assert np.allclose(fit(X[::2], None, 4).reconstruct(X[1::2]), X[1::2])


@each(but=["kernel"])
def test_a_rebuilt_row_has_the_features_of_the_original(fit):
    found = fit(X, y)
    assert not np.allclose(found.reconstruct(X), X)
    assert np.allclose(found.transform(found.reconstruct(X)), found.transform(X))


@each(but=["kernel", "pca"])
def test_nothing_rebuilds_the_training_rows_better_than_pca(fit):
    def loss(found):
        return np.sum((found.reconstruct(X) - X).to_numpy() ** 2)

    assert loss(cu.pca(X, 2)) < loss(fit(X, y))


@each()
def test_the_result_prints_and_pickles_and_leaves_the_data_alone(fit):
    values = X.to_numpy(copy=True)
    found = fit(values, y)
    assert "4 inputs to 2" in repr(found) and found.feature_names[1] in found._repr_html_()
    assert np.array_equal(
        pickle.loads(pickle.dumps(found)).transform(values), found.transform(values)
    )
    assert np.array_equal(values, X)


@each()
def test_unusable_input_is_refused_with_its_cause(fit):
    for size, cause in [(0, "at least 1"), (1.5, "whole number"), (500, "Ask for at most")]:
        with pytest.raises(ValueError, match=cause):
            fit(X, y, size)
    with pytest.raises(ValueError, match="missing.*sepal_width"):
        fit(X.assign(sepal_width=np.nan), y)
    with pytest.raises(ValueError, match="text or categories"):
        fit(pd.concat([X, y], axis=1), y)
    with pytest.raises(ValueError, match="varies"):
        fit(X[:1], y[:1])
    with pytest.raises(ValueError, match="lacks the columns 'sepal_length'"):
        fit(X, y).transform(X.iloc[:, 1:])


@pytest.mark.parametrize("name", ["lda", "pursuit"])
def test_copies_of_rows_do_not_make_wide_data_acceptable(name):
    wide = np.random.default_rng(0).standard_normal((30, 40))
    with pytest.raises(ValueError, match="too many columns for its 30 rows"):
        METHODS[name](np.tile(wide, (2, 1)), np.arange(60) % 3)
    indicators = np.eye(3)[np.arange(60) % 3]  # few distinct rows, but not wide
    assert len(METHODS[name](indicators, np.arange(60) // 25, 1).feature_names) == 1


@each()
def test_a_polars_frame_is_matched_by_name_and_gives_a_polars_frame(fit):
    frame = pl.DataFrame({name: X[name].to_numpy() for name in X})
    found = fit(frame, y.to_numpy())
    features = found.transform(frame.select(frame.columns[::-1]))
    assert isinstance(features, pl.DataFrame) and features.columns == found.feature_names
    assert np.allclose(features.to_numpy(), fit(X, y).transform(X))
