"""What `opencode run` cannot show of the plugin. The rest is in `tests/real_hosts`."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="the plugin is run by Node")

RUNNER = Path(__file__).with_name("plugin_runner.mjs")
SESSION = {"sessionID": "ses_1"}
FORCE_PUSH = ["tool.execute.before", SESSION | {"tool": "bash"}, {"args": {"command": "git push --force"}}]


@pytest.fixture
def plugin(shop):
    shop.jit("init", "--host", "opencode")
    return shop.root / ".opencode/plugins/jit-context.js"


def run(plugin, *calls):
    words = ["node", RUNNER, plugin]
    done = subprocess.run(words, input=json.dumps(calls), capture_output=True, text=True, cwd=plugin.parents[2])
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    return result["outputs"], result["requests"]


def message(text, **part):
    about = {"id": "msg_1", "agent": "plan", "model": {"modelID": "m"}}
    return ["chat.message", SESSION, {"message": about, "parts": [{"type": "text", "text": text, **part}]}]


def says(text):
    return ["experimental.text.complete", SESSION | {"messageID": "msg_2"}, {"text": text}]


def event(kind):
    return ["event", {"event": {"type": kind, "properties": SESSION}}, None]


def replace_hook(home, script):
    (home / ".local/share/jit-context/launch").write_text(script)


def test_on_screen_only_a_final_reply_is_sent_back_once_and_to_the_same_agent(shop, plugin):
    shop.entry("replies/estimates", "match: [0-9]+ days")
    idle = event("session.idle")
    narration = [message("go"), says("1 days"), FORCE_PUSH, idle]
    summary = [["experimental.session.compacting", SESSION, {}], says("2 days"), event("session.compacted"), idle]
    cut_short = [says("2 days"), event("session.error"), idle]
    assert [one for one in run(plugin, *narration, *summary, *cut_short)[1] if one["name"] != "toast"] == []
    _, requests = run(plugin, message("go"), says("3 days"), idle, message("Why", synthetic=True), says("4 days"), idle)
    (sent,) = [one for one in requests if one["name"] != "toast"]
    assert (sent["name"], sent["agent"]) == ("promptAsync", "plan")
    assert "ESTIMATES" in sent["parts"][0]["text"]


@pytest.mark.parametrize(
    ("script", "notice"),
    [
        ("exit 3", "no rule is in force"),
        ("echo nonsense; exit 0", "not JSON"),
        ("sleep 60", "no answer in 0.5 seconds"),
    ],
)
def test_a_broken_or_stuck_hook_stops_nothing_and_is_told(plugin, home, script, notice):
    replace_hook(home, script)
    if "sleep" in script:
        plugin.write_text(plugin.read_text().replace("MOST_SECONDS = 10", "MOST_SECONDS = 0.5"))
    (output,), (toast,) = run(plugin, FORCE_PUSH)
    assert "thrown" not in output and notice in toast["message"]


def test_arguments_of_an_unknown_shape_stop_nothing(plugin):
    outputs, requests = run(plugin, ["chat.message", SESSION, {}], FORCE_PUSH)
    assert outputs[0] == {} and "NO-FORCE" in outputs[1]["thrown"]
    assert "its plugin failed" in requests[0]["message"]
