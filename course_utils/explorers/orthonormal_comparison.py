"""Explorers of lesson 5."""

import numpy as np

from ..arrays import Floats
from ..linear import hard_threshold, lq_threshold, ridge_scale, soft_threshold
from ..plots.orthonormal_comparison import draw_origin, draw_rule_axes
from ..plots.shapes import contact, lq_ball
from ..plots.style import GREY, INDIGO, INK, colour
from .controls import slider
from .engine import Explorer, styled

__all__ = ["rules", "point_of_contact", "lq_penalty"]


def _broken_at_jumps(b: Floats) -> Floats:
    """A rule's values with a gap where it jumps to zero, so that no line is drawn across."""
    neighbours = np.maximum(np.abs(np.roll(b, 1)), np.abs(np.roll(b, -1)))
    return np.where((b == 0) & (neighbours > 0.02), np.nan, b)


@styled
def rules() -> Explorer:
    """The penalty against what each method makes of a least squares coefficient."""
    explorer = Explorer(
        "The estimate against the least squares coefficient, for orthonormal inputs. Ridge tilts "
        "the diagonal, the lasso shifts it toward zero, and best subset cuts out its middle.",
        {
            "lam": slider("penalty λ", 0.0, 10.0, 2.0, 0.25),
            "a": slider("least squares a", -6.0, 6.0, 3.0, 0.1),
        },
        panels=3,
        height=3.4,
        sharey=True,
    )
    grid = np.linspace(-6.5, 6.5, 1301)
    verbs = {"ridge": "scales", "lasso": "shifts and truncates", "best subset": "keeps or kills"}
    for ax, (name, verb) in zip(explorer.axes, verbs.items(), strict=True):
        draw_rule_axes(ax, 6.5)
        ax.set(title=f"{name.capitalize()} {verb}", aspect="auto", xticks=range(-6, 7, 3))
        ax.label_outer()
        explorer.line(f"{name} rule", ax, color=colour(name), lw=2.2)
        explorer.line(f"{name} estimate", ax, "o", color=colour(name), mec=INK, ms=8)

    def estimates(a: Floats | float, lam: float) -> dict[str, Floats]:
        return {
            "ridge": ridge_scale(a, lam),
            "lasso": soft_threshold(a, lam / 2),
            "best subset": hard_threshold(a, np.sqrt(lam)),
        }

    def update(lam: float, a: float) -> str:
        curves, at_a = estimates(grid, lam), estimates(a, lam)
        for name, b in at_a.items():
            explorer.artists[f"{name} rule"].set_data(grid, _broken_at_jumps(curves[name]))
            explorer.artists[f"{name} estimate"].set_data([a], [b])
        values = ", ".join(f"{name} {b:z.2f}" for name, b in at_a.items())
        return (
            f"λ = {lam:g}, a = {a:z.1f}. Estimates: {values}. "
            f"Thresholds: λ/2 = {lam / 2:g}, √λ = {np.sqrt(lam):.3g}."
        )

    return explorer.start(update)


@styled
def point_of_contact() -> Explorer:
    """Budget, correlation and the least squares point against where the RSS contour touches."""
    explorer = Explorer(
        "An RSS contour touching the lasso's diamond and the ridge disc. At this budget the "
        "lasso is on an edge of the diamond, and keeps both coefficients.",
        {
            "budget": slider("budget t", 0.1, 3.0, 2.2, 0.1),
            "rho": slider("correlation ρ", -0.9, 0.9, 0.5, 0.1),
            "a1": slider("least squares a₁", -3.0, 3.0, 1.0, 0.1),
            "a2": slider("least squares a₂", -3.0, 3.0, 2.5, 0.1),
        },
        height=4.0,
        sharey=True,
    )
    powers = {"lasso": 1, "ridge": 2}
    titles = ["Lasso: $|b_1| + |b_2| \\leq t$", "Ridge: $b_1^2 + b_2^2 \\leq t^2$"]
    for ax, name, title in zip(explorer.axes, powers, titles, strict=True):
        draw_origin(ax, 4)
        ax.set(xlabel="$b_1$", ylabel="$b_2$", title=title)
        explorer.line(f"{name} region", ax, color=colour(name))
        explorer.line(f"{name} contour", ax, color=GREY, lw=1.2)
        explorer.line(f"{name} centre", ax, "o", color=INK, ms=5)
        explorer.line(f"{name} fit", ax, "o", color=colour(name), mec=INK, ms=8)
    marks = [explorer.artists[name] for name in ("lasso centre", "lasso fit", "ridge fit")]
    ax.legend(marks, ["least squares", *powers], loc="upper left", bbox_to_anchor=(1, 1))

    def update(budget: float, rho: float, a1: float, a2: float) -> str:
        centre, gram, reports = np.array([a1, a2]), np.array([[1, rho], [rho, 1]]), []
        for name, q in powers.items():
            point, contour = contact(q, budget, centre, gram)
            explorer.artists[f"{name} region"].set_data(*budget * lq_ball(q))
            explorer.artists[f"{name} contour"].set_data(*contour)
            explorer.artists[f"{name} centre"].set_data([a1], [a2])
            explorer.artists[f"{name} fit"].set_data(*point[:, None])
            note = ", as least squares is in budget" if np.allclose(point, centre) else ""
            reports.append(f"{name.capitalize()}: b = ({point[0]:z.2f}, {point[1]:z.2f}){note}.")
        settings = f"t = {budget:.1f}, ρ = {rho:z.1f}, a₁ = {a1:z.1f}, a₂ = {a2:z.1f}."
        return " ".join([settings, *reports])

    return explorer.start(update)


@styled
def lq_penalty() -> Explorer:
    """The power q against the unit ball of the L_q penalty and its rule for one coefficient."""
    explorer = Explorer(
        "The unit ball of the L_q penalty and its rule for one coefficient. At q = 2, which is "
        "ridge, the ball is a disc and the rule a straight line.",
        {
            "q": slider("power q", 0.0, 4.0, 2.0, 0.1),
            "lam": slider("penalty λ", 0.5, 4.0, 2.0, 0.25),
        },
    )
    left, right = explorer.axes
    a = np.linspace(-5, 5, 2001)
    draw_origin(left, 1.25)
    left.set(xlabel="$b_1$", ylabel="$b_2$", title="The power q shapes the ball …")
    draw_rule_axes(right, 5)
    right.set_title("… and the rule for one coefficient")
    ball = explorer.line("ball", left, color=INDIGO, lw=2.2)
    rule = explorer.line("rule", right, color=INDIGO, lw=2.2)

    def update(q: float, lam: float) -> str:
        b = lq_threshold(a, lam, q)
        ball.set_data(*lq_ball(q))
        rule.set_data(a, _broken_at_jumps(b))
        shape = "Convex, with no jump" if q >= 1 else "Not convex, with a jump"
        zeros = "Only a = 0 gives zero" if q > 1 else f"Zero for |a| up to {a[b == 0].max():.2f}"
        return f"q = {q:.1f}, λ = {lam:g}. {shape}. {zeros}."

    return explorer.start(update)
