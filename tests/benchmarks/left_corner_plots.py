"""The plots of the beam experiment, after Henderson's figures 2 and 3. Run tests.benchmarks.left_corner."""

STYLES = {"lc-generative": ("#0b63b0", "o"), "lc-discriminative": ("#b34a00", "s"), "gtn": ("#444444", "D")}
MEASURES = {"precision": "-", "recall": "--"}


def draw(curves, gtn, folder):
    """`curves` holds each model's (score, seconds) by beam width, and `gtn` is one such pair."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    figure = Figure(figsize=(10, 4.2), layout="constrained")
    by_beam, by_time = figure.subplots(1, 2, sharey=True)
    for measure, line in MEASURES.items():
        face = {} if measure == "precision" else {"markerfacecolor": "white"}
        for model, curve in curves.items():
            colour, marker = STYLES[model]
            style = {"color": colour, "marker": marker, "linestyle": line, "markersize": 5, **face}
            values = [getattr(score, measure) for score, _ in curve.values()]
            by_beam.plot(list(curve), values, label=f"{model}, {measure}", **style)
            by_time.plot([seconds for _, seconds in curve.values()], values, **style)
        (colour, marker), value = STYLES["gtn"], getattr(gtn[0], measure)
        by_beam.axhline(value, color=colour, linestyle=line, linewidth=1, label=f"gtn, {measure}")
        by_time.plot(gtn[1], value, color=colour, marker=marker, **face)
    by_time.annotate("gtn", (gtn[1], gtn[0].f1), (9, 0), textcoords="offset points", va="center")
    beams = list(next(iter(curves.values())))
    by_beam.set(xscale="log", xlabel="beam width after each word", ylabel="labelled brackets, %")
    by_beam.set_xticks(beams, map(str, beams))
    by_time.set(xscale="log", xlabel="CPU seconds for the sample (the beam widens from left to right)")
    by_time.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    by_time.xaxis.set_major_formatter("{x:g}")
    by_beam.legend(loc="lower right", frameon=False, fontsize=9)
    for axes in (by_beam, by_time):
        axes.minorticks_off()
        axes.grid(color="#e9ecf0")
        axes.spines[["top", "right"]].set_visible(False)
    folder.mkdir(exist_ok=True)
    figure.savefig(folder / "left-corner-beams.png", dpi=110)
