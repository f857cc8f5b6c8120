"""The quick routes through Z'Z and ZZ' must give what the plain SVD gives."""

import numpy as np
import pytest

import course_utils as cu
from course_utils.linear.problem import centre
from course_utils.linear.svd import leading_directions, leading_eigenpairs, thin_svd


@pytest.mark.parametrize("shape", [(2, 9), (15, 200), (200, 15)])
@pytest.mark.parametrize("condition", [1, 250, 1e7])
def test_the_factors_are_orthonormal_and_give_back_the_matrix(shape, condition):
    U, _, Vt = np.linalg.svd(centre(np.random.default_rng(0).random(shape))[0], False)
    rank = min(shape[0] - 1, shape[1])
    wanted = np.geomspace(1, 1 / condition, rank)
    Z = U[:, :rank] * wanted @ Vt[:rank]
    U, d, V = thin_svd(Z, np.zeros(shape[1]))
    assert np.allclose(d / wanted, 1, rtol=1e-8)
    assert np.allclose(U * d @ V.T, Z, rtol=0, atol=1e-12)
    assert np.allclose([U.T @ U, V.T @ V], np.eye(rank), rtol=0, atol=1e-10)
    assert np.allclose(leading_directions(Z, np.zeros(shape[1]), 3)[0], wanted[:3])


def test_in_wide_data_repeated_rows_lower_the_rank_and_constant_columns_get_zeros():
    X = np.random.default_rng(0).random((10, 80))
    X[:, 3] = 0.1
    for rows in (X, np.vstack([X, X[:2]])):
        Z, mean, _ = centre(rows)
        _, d, V = thin_svd(Z, mean)
        assert len(d) == 9 and not V[3].any()


def test_rounding_in_stored_wide_data_is_not_a_direction():
    rng = np.random.default_rng(0)
    Z, mean, _ = centre(rng.standard_normal((8, 2)) @ rng.standard_normal((2, 60)) + 3e14)
    assert len(thin_svd(Z, mean).d) == 2


@pytest.mark.parametrize("copies", [3, 5, 8, 10])
def test_no_copy_of_a_repeated_eigenvalue_is_overlooked(copies):
    values = np.r_[np.full(copies, 3.0), np.linspace(2.9, 0.1, 200 - copies)] ** 2
    Q = np.linalg.qr(np.random.default_rng(0).standard_normal((200, 200)))[0]
    for S in (np.diag(values), Q * values @ Q.T):
        found, V = leading_eigenpairs(S, copies)
        assert np.allclose(found, 9) and np.allclose(S @ V, 9 * V)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("order", ["C", "F"])
def test_pca_in_blocks_of_rows_is_exact_under_a_large_offset(offset, order):
    rng = np.random.default_rng(0)
    exact = np.sort(rng.integers(-50, 50, (5000, 20)), axis=0) + rng.integers(0, 9, (5000, 20))
    exact[:, 7] = 3
    Z, X = exact - exact.mean(axis=0), np.asarray(exact + offset, dtype=float, order=order)
    U, d, _ = np.linalg.svd(Z, full_matrices=False)
    found = cu.pca(X, 3)
    assert np.allclose(found.variances, d[:3] ** 2 / 4999, rtol=1e-10)
    assert np.allclose(np.abs(found.transform(X)), np.abs(U[:, :3] * d[:3]), rtol=0, atol=1e-6)
    assert not found.directions[7].any()


@pytest.mark.parametrize("rank", [1, 2, 30])
def test_lanczos_without_the_gram_matrix_finds_the_leading_directions(rank):
    normal = np.random.default_rng(0).standard_normal
    Z = centre(normal((700, rank)) * 0.6 ** np.arange(rank) @ normal((rank, 600)))[0]
    d, V = leading_directions(Z, np.zeros(600), 2)
    assert len(d) == min(rank, 2) and np.allclose(Z.T @ (Z @ V), V * d**2)
    assert np.allclose(d**2, np.linalg.eigvalsh(Z.T @ Z)[::-1][: len(d)])
