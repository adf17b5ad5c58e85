"""The tables of docs/performance.md. Each function yields a header, and then its rows."""

from statistics import mean


def _figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"


def _s(seconds):
    """One time, or the mean of several rounds."""
    return f"{_figure(mean(seconds) if isinstance(seconds, list) else seconds)} s"


def _ms(milliseconds):
    return f"{_figure(milliseconds)} ms"


def _old(results, section):
    """The mark for a figure that was measured on an earlier version."""
    return "†" if section in results["setting"].get("earlier", ()) else ""


def _job(seconds_and_megabytes):
    seconds, megabytes = seconds_and_megabytes
    return f"{_s(seconds)}, {megabytes} MB"


def rates(results):
    """Claims a second in the first load. Graphiti's rounds are the halves of one file."""
    load = results["load"]
    seconds = {name: mean(load[name]) for name in ("quoth", "bare")}
    seconds["graphiti"] = sum(load["graphiti"])
    return {name: load["claims"] / taken for name, taken in seconds.items()}


def loading(results):
    rate, load, table = rates(results), results["load"], results["table"]
    histories, extract = results["histories"], results["extract"]
    yield "Work", "quoth", "Beside it"
    yield (
        f"Load {load['claims']:,} claims",
        f"{_s(load['quoth'])}, or {rate['quoth']:,.0f} a second",
        f"Graphiti {rate['graphiti']:,.0f} a second; bare Cypher {rate['bare']:,.0f}",
    )
    yield "Load the same file again", _s(load["again"]), ""
    yield (
        f"Load a table of {table['rows']:,} rows with 1% changed",
        _s(table["next"]),
        f"Its first load {_s(table['first'])}",
    )
    types, adopt, pdf = results["types"], results["adopt"], results["pdf"]
    yield (
        f"Load a table of {types['rows']:,} rows, finding its numbers, dates and truth values",
        _job((types["typed"], types["typed_megabytes"])),
        f"With `--text` {_job((types['text'], types['text_megabytes']))}",
    )
    yield (
        f"Load a live Neo4j of {adopt['elements']:,} nodes and relationships",
        _job((adopt["live"], adopt["megabytes"])),
        f"That is {adopt['share']:.0%} of a file's rate, in claims",
    )
    for key, name in (("kev", "CISA's KEV catalogue"), ("sp500", "the S&P 500 list")):
        yield (
            f"`--git` on {histories[f'{key}_versions']} versions of {name}",
            f"{_s(histories[key])}; {_s(histories[f'{key}_first'])} the first time",
            f"git-history {_s(histories[f'{key}_git_history'])}",
        )
    yield (
        f"Extract {extract['documents']:,} documents, with an extractor that takes no time",
        _job((extract["extract"], max(extract["megabytes"]))),
        f"A load of as many claims {_s(extract['load'])}",
    )
    yield (
        "Extract again, with no document changed",
        _s(extract["unchanged"]),
        f"With every one renamed {_s(extract['moved'])}",
    )
    yield f"Extract a PDF of {pdf['pages']} pages", _job((pdf["seconds"], pdf["megabytes"])), ""
    several = "; ".join(f"{results['graphs'][count]:,}" for count in "124")
    yield (
        "Load 1, 2 and 4 graphs at once",
        f"{several} a second in all",
        "",
    )


def singles(results):
    replace, race, threads = results["replace"], results["race"], results["threads"]
    processes, read, show = results["processes"], results["read"], results["show"]
    assert threads["findings"] == processes["findings"] == 0
    yield "Work", "quoth", "Beside it"
    yield (
        "Supersede one claim",
        _ms(replace["quoth"]),
        f"neo4j-agent-memory {_ms(replace['agent_memory'])}; Graphiti {_ms(replace['graphiti'])}",
    )
    yield (
        f"Eight replacements of one fact at once: rounds of {race['rounds']} with several winners",
        str(race["quoth"]),
        f"neo4j-agent-memory {race['agent_memory']}; Graphiti {race['graphiti']}",
    )
    yield (
        "Write single claims from 16 threads",
        f"{threads['sixteen']:,.0f} a second",
        f"One thread {threads['one']:,.0f}",
    )
    yield (
        "Write single claims from 16 processes",
        f"{processes['a_second']:,.0f} a second",
        f"Each made {processes['fewest']} to {processes['most']} of the writes",
    )
    yield (
        "Read one claim, now and as of a past commit",
        f"{_ms(read['present'])}, {_ms(read['past'])}",
        f"Bare Cypher {_ms(read['bare'])}",
    )
    yield (
        "`quoth show`",
        _ms(show["quoth"]),
        f"Importing its libraries {_ms(show['baseline'])}",
    )


def questions(results):
    names = {
        "point": "One hop from a name",
        "three_hops": "Count all within three hops",
        "shortest": "A shortest path",
        "many_rows": "Return 5,000 rows",
        "grouped": "Filter, group and sort 100,000 relationships",
        "count_all": "Count the relationships of one type",
    }
    yield "Question", "Native Neo4j", "quoth", "With receipts"
    for key, name in names.items():
        times = (results["questions"][key][way] for way in ("native", "quoth", "why"))
        yield name, *map(_ms, times)


def disputes(results):
    names = {"point": "One hop from a name", "many_rows": "Return 5,000 rows"}
    yield (
        "Question",
        "No dispute",
        "Disputes elsewhere",
        "Disputes in what it reads",
        "With receipts",
    )
    for key, name in names.items():
        times = results["disputes"][key]
        yield name, *(_ms(times[way]) for way in ("nowhere", "elsewhere", "read", "why"))


def drafts(results):
    sizes = [results["drafts"][size] for size in ("small", "large")]
    names = {
        "show_command": "`quoth draft show`, start-up included",
        "first_question": "The first question in the draft",
        "approve": "Approve it",
        "load": "Load the same claims directly",
    }
    yield "Work", "10,000 claims", "A million"
    for key, name in names.items():
        yield name, *(_s(each[key]) for each in sizes)
    for key, name in (("draft", "A later question in the draft"), ("live", "One outside it")):
        yield name, *(_ms(each["question_ms"][key]) for each in sizes)


def contexts(results):
    names = {
        "chain": "A chain of three relations",
        "subject_hub": "A hub that is the subject of a twentieth of the claims",
        "object_hub": "A hub that is their object",
    }
    yield "The question names", "10,000 claims", "A million"
    for key, name in names.items():
        yield name, *(_ms(results["context"][f"{key}_{size}"]) for size in ("small", "large"))


def growth(results):
    vast, views, beliefs = results["vast"], results["views"], results["beliefs"]
    names = {
        "get": "Read one claim",
        "subject": "List a subject's claims",
        "beliefs": "List a subject's beliefs",
        "question": "Ask a question of two hops",
        "record": "Record one claim",
        "supersede": "Supersede one claim",
    }
    yield "Work", "10,000 claims", "A million", "Ten million"
    for key, name in names.items():
        yield name + _old(results, "vast"), _ms(vast[f"{key}_little"]), "", _ms(vast[f"{key}_vast"])
    yield (
        "List a subject's beliefs, with an alias and a verdict",
        *(_ms(beliefs[f"entity_{size}"]) for size in ("small", "large")),
        "",
    )
    for way in ("forward", "back"):
        yield (
            f"Move a view 100 commits {way}, and answer",
            *(_ms(views[f"{way}_{graph}"]) for graph in ("ten-thousand", "growing")),
            "",
        )


def shapes(results):
    flat = results["flat"]
    names = {
        "small": "A graph of 1,000 claims",
        "large": "A graph of a million",
        "chain": "The last of 100,000 versions of a claim",
        "hub": "An entity with 200,000 claims",
    }
    yield "Where", "Read one claim", "Write one claim"
    for key, name in names.items():
        yield name, _ms(flat[f"read_{key}"]), _ms(flat[f"write_{key}"])


def whole(results):
    million, suggest, disk = results["million"], results["suggest"], results["disk"]
    yield "Work", "Measured"
    for command in ("load", "audit", "export"):
        tenth = f"({million[f'tenth_{command}'][1]} MB at 100,000)"
        yield (
            f"{command.title()} a million claims",
            f"{_job(million[f'growing_{command}'])} {tenth}",
        )
    yield "Build their first view", _job(results["views"]["build"])
    yield (
        "Load 100,000 claims into a graph with a view, and then ask",
        f"{_s(results['views']['load_with_view'])}, then "
        + _ms(results["views"]["question_after_load"] * 1e3),
    )
    yield (
        "List all their beliefs",
        f"{results['beliefs']['streamed_a_second']:,} claims a second",
    )
    for key, word in (("rare", "a rare word"), ("common", "a word in a fifth of them")):
        bare, ours = million[f"search_{key}"]
        yield f"Search them for {word}", f"{_ms(ours)} (the bare index {_ms(bare)})"
    yield (
        f"Suggest aliases among {suggest['names']:,} names",
        _job(suggest["suggest"]),
    )
    yield (
        "`quoth entity --limit 10` on an entity with 200,000 claims",
        _ms(results["flat"]["entity_hub"]),
    )
    yield (
        "Disk for one claim",
        f"{disk['data']} bytes of data and {disk['indexes']} of indexes",
    )


def crowding(results):
    yield "Clients", "A question", "Its 95th percentile", "A read of beliefs"
    for clients in ("10", "50"):
        measured = results["crowding"][f"{clients}_clients"]
        median, slow, _ = measured["query_p50_p95_p99_ms"]
        yield clients, _ms(median), _ms(slow), _ms(measured["beliefs_p50_p95_p99_ms"][0])


def remote(results):
    measured, ways = results["remote"], ("local", "remote")
    yield "Work", "On Neo4j", "Through the server"
    for key, name, shown in (
        ("load_seconds", f"Load a table of {measured['rows']:,} rows", _s),
        ("reload_seconds", "Load it with 1% changed", _s),
        ("get_ms", "Read one claim", _ms),
        ("beliefs_ms", "List a subject's beliefs", _ms),
    ):
        yield name, *(shown(measured[key][way]) for way in ways)


def demo(results):
    yield "Neo4j has started", "The first answer", "The end"
    yield tuple(_s(results["demo"][key]) for key in ("start", "first_answer", "whole"))
