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


def test_an_entry_with_keywords_is_suggested_once_and_can_still_fire(project):
    project.entry("vocabulary/dunning", "keywords: dunning\ndescription: Retrying declined card payments")
    prompt = "retry the declined card payments"
    first = project.prompt(prompt)
    assert "- .claude/jit-context/vocabulary/00-manual/dunning.md: Retrying declined card payments" in first.context
    assert "DUNNING" not in first.context and not first.message
    assert project.log("prompt")[0]["hits"][0]["outcome"] == "suggested"
    assert project.prompt(prompt).raw == {}
    assert "DUNNING" in project.prompt("dunning").context
    assert "dunning.md" in project.prompt(prompt, session_id="another").context


def test_an_entry_that_was_delivered_is_not_suggested_and_no_rival_takes_its_place(firmware):
    prompt = "the watchdog timer resets the board during deep sleep"
    first = firmware.prompt(prompt).context
    assert "Kick it" in first and "battery.md: Sleep modes" in first and "microamps" not in first
    assert firmware.prompt(prompt).raw == {}


def test_at_most_three_are_suggested_and_a_line_is_short(project):
    for number in range(6):
        description = f"Rotating kerberos keytabs {'on the cluster ' * 40}"
        project.entry(f"vocabulary/e{number}", f"keywords: zzz{number}\ndescription: {description}")
    lines = project.prompt("rotate the kerberos keytabs on the cluster").context.splitlines()[1:]
    assert len(lines) == 3 and max(map(len, lines)) < 200


@pytest.mark.parametrize("key", ["unless: declined", "mode: shadow", "enabled: false", "within: billing/**"])
def test_what_holds_an_entry_back_also_holds_its_suggestion(project, key):
    project.entry("vocabulary/dunning", f"keywords: dunning\ndescription: Retrying declined card payments\n{key}")
    assert project.prompt("retry the declined card payments").context == ""


def test_a_suggestion_does_not_count_as_firing(project):
    head = "keywords: dunning\ndescription: Retrying declined card payments"
    project.entry("vocabulary/dunning", f"{head}\nquiet: retry the declined card payments")
    project.jit("dry-run")
    project.entry("vocabulary/dunning", f"{head}\nfires: retry the declined card payments")
    assert "only suggested" in project.jit("dry-run", status=1)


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
