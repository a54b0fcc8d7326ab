import re

import pytest

pytestmark = pytest.mark.host
FOLDER = "$HOME/.local/state/jit-context/warm"
# The rig kills whatever outlives its command, so this waits a while for the helper to end by itself.
THEN_WAIT = f'"$@"; for _ in $(seq 100); do rmdir "{FOLDER}" 2>/dev/null && echo ALL-ENDED && break; sleep 0.1; done'


def test_one_helper_answers_the_host_and_ends_with_it(shop, host):
    host.init("--warm")
    is_ready = host.shell(f"timeout 60 sh -c 'until grep -qs . {FOLDER}/*/status; do sleep 0.1; done'")
    count = host.shell(f"echo ANSWERED $(cat {FOLDER}/*/status) IN ALL")
    steps = [is_ready, host.shell("touch refused"), host.read("src/app.py"), count]
    run = host.run(["sh", "-c", THEN_WAIT, "sh", *host.command("fix billing", [])], steps)
    assert run.counts("ROUND-ONCE", "SOURCE-NOTE", "NO-MARKERS") == [1, 1, 1]
    assert not (shop.root / "refused").exists()
    assert int(re.search(r"ANSWERED \d+ (\d+) IN ALL", run.last())[1]) >= 3
    assert "ALL-ENDED" in run.output
