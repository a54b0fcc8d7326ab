"""With the real model, which is downloaded once into Hugging Face's usual cache."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks.relevance import scores
from benchmarks.relevance.collection import SHOP, Collection
from jit_context.index.tree import Tree
from jit_context.judge.chosen import ChosenJudge, local_judge
from jit_context.judge.judge import Judge, semantic_settings_path
from jit_context.judge.semantic import encoder, settings
from jit_context.judge.semantic.models import Models
from jit_context.model.verdict import Notices
from jit_context.runtime import trees
from tests.project import JIT, Project

# Taken before any test clears the environment: a download needs the machine's proxy, certificates and cache.
OUTER_ENVIRONMENT = dict(os.environ)
CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
BY_MEANING = "make the site usable by blind people with assistive technology"
OTHER_MEANING = "the parentheses don't balance in this regex"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A folder with the model, which `jit semantic on` has fetched by its name."""
    scratch = tmp_path_factory.mktemp("semantic")
    places = {"HF_HOME": CACHE, "XDG_CONFIG_HOME": str(scratch / "config"), "XDG_STATE_HOME": str(scratch / "state")}
    command = [JIT, "semantic", "on", "--base", Project(scratch / "shop").root]
    done = subprocess.run(command, env=OUTER_ENVIRONMENT | places, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    [chosen] = json.loads((scratch / "config/jit-context/semantic.json").read_text()).values()
    assert chosen["name"] == settings.DEFAULT_MODEL
    assert settings.PINNED_REVISIONS[settings.DEFAULT_MODEL] in chosen["network"]
    folder = scratch / "model"
    folder.mkdir()
    shutil.copy(chosen["network"], folder / "model.onnx")
    shutil.copy(chosen["tokenizer"], folder / "tokenizer.json")
    return folder


@pytest.fixture(scope="session")
def choice(model):
    return encoder.prepare(str(model))


@pytest.fixture
def shop(project):
    project.entry("vocabulary/a11y", "description: Accessibility for screen readers and keyboards", "Use ARIA labels.")
    project.entry("vocabulary/gifts", "title: Gift cards\nkeywords: balance, voucher", "A gift card is a payment.")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    return project


@pytest.fixture
def on(shop, choice):
    settings.choose(str(shop.root), choice)
    return shop


def test_it_finds_and_drops_entries_by_meaning_until_it_is_switched_off(shop, model):
    assert "Embedded 2 vocabulary entries" in shop.jit("semantic", "on", "--model", model)
    assert "ARIA" in shop.prompt(BY_MEANING).context
    assert shop.prompt(OTHER_MEANING).raw == {}
    assert "is a payment" in shop.prompt("show the remaining balance of the present card").context
    assert "2 of 2" in shop.json("semantic", "status")["test"]
    shop.jit("semantic", "off")
    assert shop.json("semantic", "status")["mode"] == "off" and not Path(semantic_settings_path()).exists()
    assert shop.prompt(BY_MEANING, session_id="b").raw == {}
    assert "is a payment" in shop.prompt(OTHER_MEANING, session_id="b").context


def test_dry_run_search_and_doctor_use_the_same_judge(on):
    assert "mean something else" in on.jit("dry-run", "--prompt", OTHER_MEANING, "--why", "gifts")
    assert on.json("search", BY_MEANING)["results"][0]["entry"].endswith("a11y.md")
    assert "The semantic judge is on" in on.jit("doctor", status=None)


def test_on_the_shop_set_it_finds_more_than_the_words_and_is_seldom_wrong(tmp_path, choice):
    settings.choose(settings.EVERYWHERE, choice)
    shop = Collection.read(SHOP).without_keywords()
    tree = shop.write(tmp_path / "set")
    by_words, by_meaning = (scores.count(tree, shop.prompts, judge) for judge in (Judge(), local_judge(tree)))
    assert by_meaning["right_picks"] >= 1.15 * by_words["right_picks"]
    assert by_meaning["right_picks"] >= 0.85 * by_meaning["picks"]


def test_entries_are_embedded_again_only_when_they_change(on):
    assert "Embedded 2" in on.jit("rebuild")
    assert "Embedded" not in on.jit("rebuild")
    on.entry("vocabulary/gifts", "keywords: voucher", "Vouchers expire.")
    assert "Embedded 1 vocabulary entry." in on.jit("rebuild")


def test_many_new_entries_are_embedded_in_the_background_while_the_words_decide(on):
    for number in range(20):
        on.entry(f"vocabulary/e{number}", f"keywords: topic{number}", "")
    first = on.prompt(OTHER_MEANING)
    assert "is a payment" in first.context and "in the background" in first.message
    for _ in range(600):
        if list(Path.home().rglob("vectors")):
            break
        time.sleep(0.1)
    assert on.prompt(OTHER_MEANING, session_id="b").raw == {}


@pytest.mark.parametrize("fault", ["gone", "garbled", "settings"])
def test_when_it_fails_the_words_decide_and_the_user_is_told_once(shop, choice, tmp_path, fault):
    network = tmp_path / "model.onnx"
    settings.choose(str(shop.root), settings.Choice(**vars(choice) | {"network": str(network)}))
    if fault == "garbled":
        network.write_text("not a model")
    elif fault == "settings":
        Path(semantic_settings_path()).write_text("[")
    first = shop.prompt(OTHER_MEANING)
    assert "is a payment" in first.context and "the words decide" in first.message and "jit semantic" in first.message
    assert shop.prompt("hello again").raw == {}
    assert "failed" in shop.jit("semantic", "status", status=1)


def test_it_answers_no_question_and_leaves_refusals_alone(on):
    on.entry("vocabulary/asks", "keywords: parentheses\nconfirm: Is it about money?")
    on.entry("tools/guard", "tool: Bash\nmatch: psql\nconfirm: Does this delete data?\nmode: block")
    assert "ASKS" in on.prompt(OTHER_MEANING).context
    assert on.bash("git push --force").decision == "deny"
    assert on.bash("psql -c 'drop table orders'").decision is None


def test_with_jev_enforced_it_only_makes_the_shortlist(on, jev):
    for number in range(64):
        on.entry(f"vocabulary/a{number}", f"description: Tariff {number}", "")
    on.jit("rebuild")
    jev.scores = {"Gift cards": 0.9}
    context = on.prompt(f"{BY_MEANING}, balance").context
    assert "is a payment" in context and "ARIA" not in context
    assert "screen readers" in on.jit("dry-run", "--prompt", BY_MEANING, "--show-request")


def test_a_repository_cannot_switch_it_on(on):
    planted = on.write("settings/jit-context/semantic.json", Path(semantic_settings_path()).read_text())
    planted.chmod(0o644)
    Path(semantic_settings_path()).unlink()
    reply = on.prompt(BY_MEANING, env={"XDG_CONFIG_HOME": str(on.root / "settings")})
    assert reply.context == "" and "inside the project" in reply.message


def test_it_is_on_for_one_project_only(on, tmp_path):
    other = Project(tmp_path / "other")
    shutil.copytree(on.tree, other.tree, dirs_exist_ok=True)
    assert other.prompt(BY_MEANING).raw == {}


def test_nothing_of_it_is_loaded_for_a_call_or_while_it_is_off(on):
    def loads(event, **fields):
        program = (
            "import sys; from jit_context.hook.main import answer; answer(sys.stdin.buffer.read(), [], lambda _: '');"
            "print(any('semantic' in name for name in sys.modules))"
        )
        payload = json.dumps(on.payload(event, **fields))
        return subprocess.check_output([sys.executable, "-c", program], input=payload, text=True).strip() == "True"

    assert loads("UserPromptSubmit", prompt="hello")
    assert not loads("PreToolUse", tool_name="Edit", tool_input={"file_path": "a.py"})
    settings.choose(str(on.root), None)
    assert not loads("UserPromptSubmit", prompt="hello")


def test_a_caller_can_keep_the_model_between_events(on, choice, monkeypatch):
    tree, models = trees.load(Tree(str(on.root))), Models()
    first = ChosenJudge(tree, Notices(), models).rank(tree, BY_MEANING, 1, 1.0)
    monkeypatch.setattr("jit_context.judge.semantic.encoder.Encoder", None)
    assert ChosenJudge(tree, Notices(), models).rank(tree, BY_MEANING, 1, 1.0) == first != {}


def test_a_model_that_cannot_be_used_is_refused_and_nothing_changes(shop, tmp_path):
    assert "is not a folder" in shop.jit("semantic", "on", "--model", tmp_path / "none", status=2)
    assert "tokenizer.json" in shop.jit("semantic", "on", "--model", tmp_path, status=2)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    assert "cannot be run" in shop.jit("semantic", "on", "--model", tmp_path, status=2)
    offline = {"HF_HUB_OFFLINE": "1"}
    assert "could not be downloaded" in shop.jit("semantic", "on", "--model", "no/model", status=2, env=offline)
    assert not Path(semantic_settings_path()).exists()


def test_without_the_extra_it_says_how_to_install_it(shop):
    shop.write("missing/onnxruntime.py", "raise ImportError('No module named onnxruntime')")
    assert "jit-context[semantic]" in shop.jit(
        "semantic", "on", status=2, env={"PYTHONPATH": str(shop.root / "missing")}
    )
