"""Put benchmarks/results.json into docs/performance.md, as two tables and a chart.

    python benchmarks/report.py

The chart needs matplotlib. A figure that is missing from the results is shown as not measured.
"""

import json
import re
from pathlib import Path
from statistics import mean

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "performance.md"
CHART = PAGE.parent / "images" / "performance.svg"
TARGETS = []


def target(work, wanted):
    """Registers a row. Its function gives the measured text, and whether the target is met."""
    return lambda judge: TARGETS.append((work, wanted, judge))


def rates(r):
    """Claims a second in the first load. Graphiti's rounds are the halves of one file."""
    load = r["load"]
    seconds = {name: mean(load[name]) for name in ("quoth", "bare")}
    if len(load.get("graphiti", ())) == 2:
        seconds["graphiti"] = sum(load["graphiti"])
    return {name: load["claims"] / taken for name, taken in seconds.items()}


def ratio(one, other, unit, *, least=0, most=float("inf")):
    first, second = (f"{x:,.0f}" if x >= 100 else f"{x:#.3g}" for x in (one, other))
    return f"{one / other:.2f}× ({first} / {second} {unit})", least <= one / other <= most


target("Load 200,000 claims, against Graphiti", "≥ 5×")(
    lambda r: ratio(rates(r)["quoth"], rates(r)["graphiti"], "a second", least=5)
)
target("The same, against bare Cypher", "≥ 0.8×")(
    lambda r: ratio(rates(r)["quoth"], rates(r)["bare"], "a second", least=0.8)
)
target("The same file again, speed-up", "≥ 3×")(
    lambda r: ratio(mean(r["load"]["quoth"]), mean(r["load"]["again"]), "s", least=3)
)
target("A table of 100,000 rows with 1% changed, speed-up", "≥ 5×")(
    lambda r: ratio(mean(r["table"]["first"]), mean(r["table"]["next"]), "s", least=5)
)
target("One supersession, speed-up on Graphiti", "≥ 10×")(
    lambda r: ratio(r["replace"]["graphiti"], r["replace"]["quoth"], "ms", least=10)
)
target("The same, on neo4j-agent-memory", "≥ 1.5×")(
    lambda r: ratio(r["replace"]["agent_memory"], r["replace"]["quoth"], "ms", least=1.5)
)


@target("16 threads writing single claims, against one", "≥ 3×, no fork")
def _(r):
    text, met = ratio(r["threads"]["sixteen"], r["threads"]["one"], "a second", least=3)
    sound = r["threads"]["findings"] == 0
    return f"{text}, audit {'clean' if sound else 'failed'}", met and sound


target("One claim from a snapshot, against a bare read", "≤ 1.5×")(
    lambda r: ratio(r["read"]["present"], r["read"]["bare"], "ms", most=1.5)
)
target("A past moment, against the present", "≤ 1.2×")(
    lambda r: ratio(r["read"]["past"], r["read"]["present"], "ms", most=1.2)
)
for verb, action in (("read", "Point read"), ("write", "Single write")):
    for key, where in (
        ("large", "at 2 million claims"),
        ("chain", "at the end of 100,000 versions"),
        ("hub", "on a hub of 200,000"),
    ):
        target(f"{action} {where}, against a small graph", "≤ 1.5×")(
            lambda r, one=f"{verb}_{key}", other=f"{verb}_small": ratio(
                r["flat"][one], r["flat"][other], "ms", most=1.5
            )
        )
target("Load rate of the second million, against 200,000", "≥ 0.7×")(
    lambda r: ratio(
        r["flat"]["claims"] / r["flat"]["second_million"], rates(r)["quoth"], "a second", least=0.7
    )
)


@target("Load a million lines", "≥ 5,000 a second")
def _(r):
    rate = r["million"]["growing_claims"] / r["million"]["growing_load"][0]
    return f"{rate:,.0f} a second", rate >= 5_000


def _memory(r, command):
    large, small = (r["million"][f"{graph}_{command}"][1] for graph in ("growing", "tenth"))
    text, met = ratio(large, small, "MB", most=1.5)
    return text, met and large < 500


for command in ("load", "export", "audit"):
    target(f"Memory of {command} at a million, against 100,000", "≤ 1.5×, < 500 MB")(
        lambda r, command=command: _memory(r, command)
    )
target("Audit of a million, speed-up on their load", "≥ 2×")(
    lambda r: ratio(r["million"]["growing_load"][0], r["million"]["growing_audit"][0], "s", least=2)
)
for key, word in (("rare", "a rare word"), ("common", "a word in a fifth of them")):
    target(f"Search a million for {word}, against the bare index", "≤ 3×")(
        lambda r, key=key: ratio(*reversed(r["million"][f"search_{key}"]), "ms", most=3)
    )
target("`quoth show`, against importing its libraries", "≤ 1.5×")(
    lambda r: ratio(r["show"]["quoth"], r["show"]["baseline"], "ms", most=1.5)
)

OTHERS = {
    "8 replacements of one fact at once: rounds that left several standing": lambda r: (
        "quoth {quoth}, Graphiti {graphiti}, neo4j-agent-memory {agent_memory}, of {rounds}"
    ).format(**r["race"]),
    "Claims a second in all, loading 1, 2 and 4 graphs at once": lambda r: ", ".join(
        f"{r['graphs'][count]:,}" for count in "124"
    ),
    "Export of a million claims": lambda r: f"{r['million']['growing_export'][0]:.0f} s",
    "Bytes on disk for a claim": lambda r: (
        "{data} of data and {indexes} of indexes, over {claims:,} claims".format(**r["disk"])
    ),
}


def _or(missing, figure, results):
    try:
        return figure(results)
    except KeyError:
        return missing


def tables(results):
    yield (
        "Measured on {date}: {cores} cores and {memory_gb} GB shared by client and server, Python "
        "{python},\nNeo4j Community {neo4j} with a heap of {heap} and a page cache of {page_cache}."
    ).format(**results["setting"])
    yield "\n| Work | Target | Measured | Met |\n|---|---|---|---|"
    for work, wanted, judge in TARGETS:
        text, met = _or(("not measured", False), judge, results)
        yield f"| {work} | {wanted} | {text} | {'yes' if met else '**no**'} |"
    yield "\n| Also | Measured |\n|---|---|"
    for name, figure in OTHERS.items():
        yield f"| {name} | {_or('not measured', figure, results)} |"


def chart(results):
    import matplotlib

    matplotlib.use("svg")
    matplotlib.rcParams.update({"svg.hashsalt": "quoth", "svg.fonttype": "none", "font.size": 10})
    from matplotlib import pyplot

    names = {"bare": "bare Cypher", "graphiti": "Graphiti", "agent_memory": "neo4j-agent-memory"}
    panels = (
        ("Bulk load, claims a second\n(more is better)", rates(results), "{:,.0f}"),
        ("One replacement, median ms\n(less is better)", results["replace"], "{:.1f}"),
    )
    figure, axes = pyplot.subplots(1, 2, figsize=(9, 2.3), layout="constrained")
    for panel, (title, values, style) in zip(axes, panels, strict=True):
        order = sorted(values, key=values.get)
        bars = panel.barh(
            [names.get(name, name) for name in order],
            [values[name] for name in order],
            color=["#1f6feb" if name == "quoth" else "#a8b1bb" for name in order],
        )
        panel.bar_label(bars, fmt=style, padding=4)
        panel.set_title(title, loc="left", fontsize=10)
        panel.margins(x=0.2)
        panel.set_xticks([])
        panel.tick_params(left=False)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    return figure


def main():
    results = json.loads((HERE / "results.json").read_text())
    if results["setting"]["scale"] != 1:
        raise SystemExit("These results are of a scaled run. Measure again without --scale.")
    marked = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)
    text = "\n".join(tables(results)) + "\n"
    PAGE.write_text(marked.sub(lambda _: text, PAGE.read_text("utf-8")), "utf-8")
    chart(results).savefig(CHART, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
