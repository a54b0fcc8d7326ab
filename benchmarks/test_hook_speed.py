"""The headline figure for pytest-benchmark, whose table gives each hook as a multiple of the bare start."""

import pytest

import jit_context
from benchmarks import corpus
from benchmarks.processes import bare_python, hook


@pytest.fixture(scope="module", params=[1000, 100_000])
def root(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder / "state"))
        patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        corpus.write_tree(folder, request.param)
        jit_context.rebuild(folder)
        yield folder


def test_bare_python(benchmark):
    benchmark(bare_python().run)


@pytest.mark.parametrize("case", ["keyword hit", "file path", "quiet Bash call", "refusal"])
def test_hook(benchmark, root, case):
    payload, expected = corpus.named_events(root)[case]
    job = hook([payload], expected)
    job.warm()
    benchmark(job.run)
