"""Entries that are delivered or suggested because their wording fits the prompt."""

import json

import pytest

from tests.project import REPOSITORY

# A field that the ranking's numbers were not fitted on. Model-written and model-labelled.
FIRMWARE = {
    "watchdog": ("Feeding the watchdog timer, and resets that it causes", "Kick it only from the supervisor task."),
    "flash-wear": ("Saving settings to flash or EEPROM", "A sector survives 10,000 erases. Use the wear-levelled log."),
    "interrupts": ("Writing interrupt handlers", "An ISR never blocks or allocates. Defer work through a queue."),
    "bootloader": ("Firmware updates over the air", "Images are signed. The bootloader swaps slots, and rolls back."),
    "battery": ("Sleep modes and battery drain", "Stop the ADC and the radio before deep sleep. Budget 8 microamps."),
    "i2c": ("Talking to sensors on the I2C bus", "A stuck SDA line is freed by nine clock pulses."),
}
RAMBLE = (
    "I went through the design with the team yesterday, and we agreed to leave the layout as it is for now. "
    "The editor should highlight what the parser finds, and the colours come from the theme."
)
LOG = "12:00:01 [worker-1] heartbeat=ok\n12:00:02 [worker-2] heartbeat=ok"


@pytest.fixture
def firmware(project):
    for name, (description, body) in FIRMWARE.items():
        project.entry(f"vocabulary/{name}", f"description: {description}", body)
    return project


def outcomes(project, prompt):
    hits = project.evaluate("UserPromptSubmit", prompt=prompt)["hits"]
    return {hit["entry"].rpartition("/")[2][:-3]: hit["outcome"] for hit in hits if hit["outcome"] != "held"}


def delivered(project, prompt):
    return [name for name, outcome in outcomes(project, prompt).items() if outcome == "delivered"]


def test_the_entry_that_plainly_fits_is_delivered_by_its_description_or_its_body(firmware):
    cases = {
        "the board resets every minute, is it the watchdog?": "watchdog",
        "store the calibration settings in EEPROM": "flash-wear",
        "can I allocate memory in this ISR?": "interrupts",
        "the battery drains overnight": "battery",
        "SDA is stuck low after a brownout": "i2c",
        "how are the images signed for the bootloader?": "bootloader",
    }
    assert {prompt: delivered(firmware, prompt) for prompt in cases} == {one: [name] for one, name in cases.items()}


def test_prompts_from_another_field_seldom_get_a_line(firmware):
    lines = (REPOSITORY / "benchmarks/relevance/prompts.jsonl").read_text("utf-8").splitlines()
    results = [outcomes(firmware, json.loads(line)["prompt"]) for line in lines[:100]]
    assert sum("delivered" in result.values() for result in results) <= 3
    assert sum(map(bool, results)) <= 10


def test_one_common_word_does_not_deliver_an_entry_but_a_rare_one_does(project):
    project.entry("vocabulary/search", "description: Changes to the search index")
    project.entry("vocabulary/refunds", "description: How refunds and chargebacks are issued")
    assert delivered(project, "search for the word foo") == []
    assert delivered(project, "what is a chargeback?") == ["refunds"]


def test_an_entry_with_keywords_is_also_delivered_when_it_plainly_fits(project):
    project.entry("vocabulary/dunning", "keywords: dunning\ndescription: Retrying declined card payments")
    assert "DUNNING" in project.prompt("retry the declined card payments").context


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("the token is wrong", "delivered"),
        (f"the token is wrong\n{LOG}", "delivered"),
        (f"{RAMBLE} Each token gets a colour.", "suggested"),
        (f"why is this slow?\n{LOG} token=1", "suggested"),
        ("why is this slow?\n```\nlet token = next()\n```", "suggested"),
        (f"{RAMBLE} Each session gets a colour.", "suggested"),
        (f"{RAMBLE} Each keycloak gets a colour.", "delivered"),
        (f"{RAMBLE} The token cookie expires too early.", "delivered"),
    ],
)
def test_a_weak_keyword_in_passing_needs_the_support_of_the_ranking(firmware, prompt, expected):
    head = "title: Keycloak sessions\nkeywords: token, session, keycloak"
    firmware.entry("vocabulary/auth", head, "The cookie expires after an hour.")
    assert outcomes(firmware, prompt) == {"auth": expected}


def test_a_weak_keyword_is_suggested_once_and_can_still_fire(project):
    project.entry("vocabulary/auth", "keywords: token\ndescription: Signing in")
    first = project.prompt(f"{RAMBLE} Each token gets a colour.")
    assert "- .claude/jit-context/vocabulary/00-manual/auth.md: Signing in" in first.context
    assert "AUTH" not in first.context and not first.message
    assert project.prompt(f"{RAMBLE} Each token gets a colour.").raw == {}
    assert "AUTH" in project.prompt("the token").context


@pytest.mark.parametrize(("score", "is_delivered"), [(0.9, True), (0.1, False)])
def test_jev_decides_on_a_weak_keyword_in_passing(project, jev, score, is_delivered):
    project.entry("vocabulary/auth", "keywords: token\ndescription: Signing in")
    jev.scores = {"Signing in": score}
    context = project.prompt(f"{RAMBLE} Each token gets a colour.").context
    assert ("AUTH" in context, bool(context)) == (is_delivered, is_delivered)


def test_only_the_persons_words_fire_an_entry(firmware):
    wrapper = "<system_instruction>The watchdog timer resets the board.</system_instruction>"
    assert outcomes(firmware, f"{wrapper} commit") == {}
    assert delivered(firmware, f"{wrapper} the battery drains overnight") == ["battery"]


def test_a_path_that_a_prompt_or_a_plan_names_brings_its_entries(project):
    project.entry("paths/migrations", "globs: db/**")
    assert "MIGRATIONS" in project.prompt("why is db/0007_orders.sql slow?").context
    plan = {"plan": "1. Add `db/0008_refunds.sql`"}
    result = project.evaluate("PreToolUse", tool_name="ExitPlanMode", tool_input=plan, session_id="another")
    assert [hit["outcome"] for hit in result["hits"]] == ["delivered"]


def test_fires_examples_teach_the_ranking_and_quiet_ones_do_not(firmware):
    prompt = "the unit dies after a weekend in the drawer"
    head = "description: Sleep modes and battery drain\n{}:\n  - it dies overnight\n  - a weekend in a drawer"
    firmware.entry("vocabulary/battery", head.format("quiet"))
    assert delivered(firmware, prompt) == []
    firmware.entry("vocabulary/battery", head.format("fires"))
    assert delivered(firmware, prompt) == ["battery"]


@pytest.mark.parametrize(
    ("descriptions", "related", "unrelated"),
    [
        (
            ["当用户需要退款或者取消订单时使用", "数据库迁移和表结构变更的规范"],
            "客户要取消订单，怎么退款",
            ["这个函数为什么用不了，我需要怎么改", "周末的时候想去户外走走"],
        ),
        (
            ["注文のキャンセルと返金の手順について", "データベースの移行を行うときの規則"],
            "注文をキャンセルして返金したい",
            ["このテストが失敗するのはなぜですか", "ボタンの色について教えてください"],
        ),
        (
            ["주문을 취소하고 환불을 처리하는 방법", "데이터베이스 이전 규칙"],
            "주문이 취소되면 환불은 어떻게 해",
            ["이 버튼을 좀 더 크게 해줘"],
        ),
        (
            ["การคืนเงินและยกเลิกคำสั่งซื้อ", "การย้ายฐานข้อมูล"],
            "ลูกค้าอยากยกเลิกคำสั่งซื้อ",
            ["ช่วยแก้การทดสอบที่ล้มเหลว", "วันนี้อากาศเป็นอย่างไร"],
        ),
    ],
    ids=["Chinese", "Japanese", "Korean", "Thai"],
)
def test_other_scripts_are_ranked_by_words_and_not_by_characters(project, descriptions, related, unrelated):
    for number, description in enumerate(descriptions):
        project.entry(f"vocabulary/e{number}", f"description: {description}")
    assert delivered(project, related) == ["e0"]
    assert [outcomes(project, prompt) for prompt in unrelated] == [{}] * len(unrelated)


def test_without_jev_every_rule_of_jev_rules_is_given_once(project):
    project.write(".claude/jev-rules/tests.md", "---\ndescription: Writing tests\n---\nTESTS")
    project.write(".claude/jev-map/auth.md", "# Auth\n\nHow logins work.\n\nAUTH")
    context = project.prompt("hello").context
    assert "TESTS" in context and "AUTH" not in context
    assert project.prompt("hello again").raw == {}


def test_an_entry_that_was_delivered_is_not_suggested_and_no_rival_takes_its_place(firmware):
    prompt = "the watchdog timer resets the board during deep sleep"
    first = firmware.prompt(prompt).context
    assert "Kick it" in first and "battery.md: Sleep modes" in first and "microamps" not in first
    assert firmware.prompt(prompt).raw == {}


def test_at_most_three_are_suggested_and_a_line_is_short(project):
    for number in range(6):
        description = f"Rotating kerberos keytabs {'on the cluster ' * 40}"
        project.entry(f"vocabulary/e{number}", f"description: {description}", "kerberos " * (number + 1))
    context = project.prompt("rotate the kerberos keytabs on the cluster").context
    lines = [line for line in context.splitlines() if line.startswith("- ")]
    assert len(lines) == 3 and max(map(len, lines)) < 200


@pytest.mark.parametrize("key", ["unless: declined", "mode: shadow", "enabled: false", "within: billing/**"])
def test_what_holds_a_keyword_hit_back_also_holds_a_fit(project, key):
    project.entry("vocabulary/dunning", f"keywords: dunning\ndescription: Retrying declined card payments\n{key}")
    assert project.prompt("retry the declined card payments").context == ""


def test_a_suggestion_does_not_count_as_firing(project):
    project.entry("vocabulary/auth", f"keywords: token\nquiet: {RAMBLE} Each token gets a colour.")
    project.jit("dry-run")


def test_entries_for_different_folders_do_not_compete(project):
    project.entry("vocabulary/api", "description: Mocking the websocket in tests\nwithin: api/**", "API websocket mock")
    project.entry("vocabulary/web", "description: Stubbing the websocket for the browser tests\nwithin: web/**")
    assert project.prompt("mock the websocket in the tests").context == ""
    assert "WEB" in project.read("web/app.ts").context


def test_what_a_description_rules_out_draws_no_prompt(project):
    project.entry("vocabulary/deploys", "description: Deploying with Helm. Do not use for Terraform modules.")
    assert outcomes(project, "write a terraform module") == {}


def test_small_words_of_other_languages_say_nothing(project):
    project.entry("vocabulary/pagos", "description: Pagos del cliente", "Lo que se cobra por tarjeta es del cliente.")
    assert outcomes(project, "dime que pasa del lunes por favor") == {}
    assert delivered(project, "revisa los pagos con tarjeta") == ["pagos"]


def test_a_request_is_found_before_or_after_a_long_paste(firmware):
    paste = "\n".join(f"2031-01-02 worker {number} heartbeat ok" for number in range(2000))
    request = "why does the watchdog timer reset the board?"
    for prompt in (f"{request}\n{paste}", f"{paste}\n{request}", f"```\n{paste}\n```\n{request}\n```\n{paste}\n```"):
        assert "watchdog" in outcomes(firmware, prompt)


@pytest.mark.parametrize("characters", [400, 4000])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_request_is_found_in_the_middle_of_a_long_prompt(firmware, characters, gap):
    lines = (REPOSITORY / "benchmarks/relevance/unrelated.txt").read_text("utf-8").splitlines()
    filler = f".{gap}".join(lines * 2)
    prompt = f"{filler[:characters]}.{gap}Why does the watchdog timer reset the board?{gap}{filler[-characters:]}"
    assert delivered(firmware, prompt) == ["watchdog"]


def test_a_skill_is_ranked_by_its_whole_text(project):
    for name, (description, body) in FIRMWARE.items():
        project.write(
            f".claude/skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n{body}\n"
        )
    project.jit("generate", "skills")
    context = project.prompt("SDA is stuck low, send some clock pulses").context
    assert 'The skill "i2c"' in context and "nine" not in context


def test_jevs_shortlist_is_the_best_of_the_ranking(firmware, jev):
    for number in range(100):
        firmware.entry(f"vocabulary/a{number}", f"description: Filler about topic{number}")
    request = firmware.jit("dry-run", "--prompt", "SDA is stuck low", "--show-request")
    assert "I2C bus" in request and len(json.loads(request)["questions"]) == 64
