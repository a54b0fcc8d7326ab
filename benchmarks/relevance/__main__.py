"""Score the ranking on the shop set, and on the collections that are given. Each is the others' foreign field."""

import argparse
import os
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.relevance import scores, speed
from benchmarks.relevance.collection import SHOP, Collection, read_unrelated
from jit_context.judge.judge import Judge
from jit_context.judge.semantic.settings import DEFAULT_MODEL
from jit_context.runtime.embedding import embed_entries

SAMPLES = 5  # of each size
HEADINGS = ["Precision", "Recall", "F1", "Picked or suggested", "Foreign prompts with a pick / with any line"]


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headings(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def write(collection):
    return collection.write(tempfile.mkdtemp())


def print_scores(label, variants, others, judge):
    """The counts of all the variants are added up."""
    own = Counter()
    foreign = {other.name: Counter() for other in others}
    for variant in variants:
        tree = write(variant)
        own += scores.count(tree, variant.prompts, judge)
        for other in others:
            foreign[other.name] += scores.count(tree, other.prompts, judge)
    strays = ", ".join(f"{name} {scores.stray_figures(counts)}" for name, counts in foreign.items())
    print_row(label, *scores.own_figures(own), strays)


def variants_of(collection, unrelated):
    described = collection.without_keywords()
    variants = {}
    if any(entry.get("keywords") for entry in collection.entries):
        variants["no keywords"] = [described]
    variants["300 characters of each body"] = [described.cut_to(300)]
    variants["descriptions alone"] = [described.cut_to(0)]
    variants["every second prompt"] = [replace(collection, prompts=collection.prompts[1::2])]
    variants["the same, with the others as `fires`"] = [collection.half_taught()]
    for characters in (800, 8000) if unrelated else ():
        variants[f"amid {characters:,} characters"] = [collection.buried(unrelated[0].prompts, characters)]
    for size in (3, 10):
        if size < len(described.entries):
            variants[f"{SAMPLES} samples of {size}"] = [described.sample(size, seed) for seed in range(SAMPLES)]
    return variants


def print_shortlists(collections):
    print_headings("Collection", "Context used", "Reaches Jev", "With no keywords, among 1,000")
    for collection in collections:
        tree = write(collection)
        crowded = write(collection.without_keywords().crowded(1000))
        recalls = [scores.shortlist_recall(one, collection.prompts) for one in (tree, crowded)]
        print_row(collection.name, scores.context_used(tree, collection), *recalls)


def print_speeds(collections, rounds, entries):
    print_headings(f"Among {entries:,} entries, times the bare start", "Short prompt", "2 KB")
    for collection in collections:
        tree = write(collection.crowded(entries))
        embed_entries(tree)
        print_row(collection.name, *speed.times_the_bare_start(tree, collection, rounds))


def read_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.relevance", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="COLLECTION", help="a JSON file, or a folder")
    parser.add_argument(
        "--unrelated",
        action="append",
        default=[],
        type=lambda path: read_unrelated(Path(path)),
        metavar="PATH",
        help="foreign prompts, in place of the other collections': a text file, or a folder of sessions",
    )
    parser.add_argument("--merged", action="store_true", help="also score the given collections as one tree")
    parser.add_argument("--variants", action="store_true", help="also score short entries, examples and small samples")
    parser.add_argument("--shortlist", action="store_true", help="also measure Jev's shortlist, and the context used")
    parser.add_argument("--speed", type=int, nargs="?", const=200, metavar="ROUNDS", help="also time the hook")
    parser.add_argument("--semantic", nargs="?", const=DEFAULT_MODEL, metavar="MODEL", help="with that judge on")
    options = parser.parse_args()
    options.collections = []
    for path in dict.fromkeys(path.resolve() for path in [*options.paths, SHOP]):
        try:
            options.collections.append(Collection.read(path))
        except (OSError, ValueError, KeyError, TypeError) as error:
            parser.error(f"{path} is not a collection ({error!r}). See docs/measurements.md for the format.")
    return options


def switch_on(model):
    from jit_context.judge.semantic import encoder, settings
    from jit_context.judge.semantic.judge import SemanticJudge

    settings.choose(settings.EVERYWHERE, encoder.prepare(model))
    return SemanticJudge(tempfile.gettempdir(), can_wait=True)


def main():
    options = read_options()
    with tempfile.TemporaryDirectory() as scratch:
        tempfile.tempdir = scratch
        os.environ.update(XDG_STATE_HOME=f"{scratch}/state", XDG_CONFIG_HOME=f"{scratch}/config")
        judge = switch_on(options.semantic) if options.semantic else Judge()
        print_headings("Collection", *HEADINGS)
        for collection in options.collections:
            others = options.unrelated or [other for other in options.collections if other is not collection]
            print_scores(collection.name, [collection], others, judge)
            for label, variants in variants_of(collection, options.unrelated).items() if options.variants else ():
                print_scores(f"{collection.name}, {label}", variants, others, judge)
        if options.merged:
            first, *rest = [collection for collection in options.collections if collection.name != "shop"]
            merged = first.merged_with(rest)
            print_scores(merged.name, [merged], options.unrelated, judge)
        if options.shortlist:
            print_shortlists(options.collections)
        if options.speed:
            print_speeds(options.collections, options.speed, 100 if options.semantic else 1000)


if __name__ == "__main__":
    main()
