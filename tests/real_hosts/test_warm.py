import re

import pytest

pytestmark = pytest.mark.host

# Runs the host, and reports on its helper. The rig kills whatever outlives this, so it waits for the helper to end.
WATCH = """
folder=$HOME/.local/state/jit-context/warm
while sleep 0.1; do status=$(cat "$folder"/*/status 2>/dev/null) && [ "$status" ] && echo "$status" >>helper.log; done &
"$@" || exit
for _ in $(seq 100); do rmdir "$folder" 2>/dev/null && echo "THE HELPER HAS ENDED" && break; sleep 0.1; done
kill $!
"""


def test_after_a_plain_init_one_helper_answers_the_host_and_ends_with_it(shop, host):
    """The helper is running before the refusal and the entry are due, and from then on it answers every event."""
    host.init()
    wait_for_helper = host.shell("timeout 60 sh -c 'until [ -s helper.log ]; do sleep 0.1; done'")
    steps = [wait_for_helper, host.shell("touch refused"), host.read("src/app.py"), host.shell("sleep 1")]
    run = host.run(["sh", "-c", WATCH, "sh", *host.command("fix billing", [])], steps)
    assert run.counts("ROUND-ONCE", "SOURCE-NOTE", "NO-MARKERS") == [1, 1, 1]
    assert not (shop.root / "refused").exists()
    seen = re.findall(r"(\d+) (\d+)", (shop.root / "helper.log").read_text())
    assert len({helper for helper, _ in seen}) == 1
    assert "THE HELPER HAS ENDED" in run.output
    events = [record["event"] for record in shop.log()]
    first_result = events.index("result")
    last_call = len(events) - 1 - events[::-1].index("tool")
    assert int(seen[-1][1]) >= len(events[first_result : last_call + 1])
