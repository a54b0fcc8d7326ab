import random

import pytest

from jit_context.index.text import keyword_forms, normalise


def fired(project, prompt):
    hits = project.evaluate("UserPromptSubmit", prompt=prompt)["hits"]
    hits = [hit for hit in hits if not hit["fit"]]
    return {hit["entry"].rpartition("/")[2][:-3]: "sure" if hit["sure"] else "near" for hit in hits}


@pytest.mark.parametrize(
    ("keyword", "prompt", "expected"),
    [
        ("billing", "the BillingModule", "sure"),
        ("billing", "BILLING_RATE?", "sure"),
        ("billing", "microbilling", None),
        ("billing", "billing-service", "near"),
        ("billing", "billing--now", "sure"),
        ("billing-service", "the billing service", "sure"),
        ("billing service", "old-billing-service", "near"),
        ("invoice", "two invoices", "near"),
        ("query", "slow queries", "near"),
        ("API", "both APIs", "near"),
        ("new", "the news", None),
        ("flaky test", "a flaky\ntest", "sure"),
        ("flaky test", "flaky tests", "near"),
        ("flaky test", "a flaky unit test", None),
        ("docs.example.com", "see https://docs.example.com/a", "sure"),
        ("GitHub", "on github", "sure"),
        ("github", "on GitHub", "sure"),
        ("github", "review https://github.com/acme/shop/pull/1", None),
        ("billing", "see https://example.com/billing", "sure"),
        ("github", "the GitHubClient", "sure"),
        ("github actions", "GitHub Actions", "sure"),
        ("server", "HTTPServer", "sure"),
        ("s3", "S3Bucket", "sure"),
        ("C++", "port it to c++17", "sure"),
        ("C++", "plan C, or C#?", None),
        ("C#", "用C#写", "sure"),
        (".NET", "on .net 8", "sure"),
        (".NET", "an ASP.NET page", "sure"),
        (".NET", "the net total", None),
        (".NET Core", "the net core", None),
        ("git", "legitimate", None),
        ("issue", "tissue", None),
        ("café", "CAFE\u0301 or cafe", "sure"),
        ("straße", "STRASSE", "sure"),
        ("оплата", "«Оплата» сломалась", "sure"),
        ("调用链", "prepareArticlePublish 的调用链", "sure"),
        ("article", "prepareArticlePublish的调用链", "sure"),
        ("データ", "このデータベース", "sure"),
        ("tdd", "tdd로 해줘", "sure"),
        ("결제", "결제에서는 오류", "near"),
        ("भुगतान", "भुगतान विफल", "sure"),
        ("billing", "ｂｉｌｌｉｎｇ’s 🚀", "sure"),
    ],
)
def test_whole_words_match_in_every_script(project, keyword, prompt, expected):
    project.entry("vocabulary/entry", f"title: {keyword}\nkeywords: {keyword}")
    assert fired(project, prompt).get("entry") == expected


def test_a_hit_is_ambiguous_when_its_only_evidence_is_weak(project):
    project.entry("vocabulary/billing", "keywords: total, cents, credit note")
    for number in range(6):
        project.entry(f"vocabulary/queue-{number}", "keywords: queue")
    assert [fired(project, text)["billing"] for text in ("total", "total cents", "credit note")] == [
        "near",
        "sure",
        "sure",
    ]
    assert set(fired(project, "queue").values()) == {"near"}
    assert project.json("rebuild")["shared_keywords"] == {"queue": 6}


def test_keywords_that_differ_only_in_their_signs_each_fire(project):
    project.entry("vocabulary/languages", "keywords: C++, C#, .NET")
    prompts = ["rewrite it in C++", "the C# client", "upgrade .NET", "the net total", "plan c"]
    hits = [project.evaluate("UserPromptSubmit", prompt=prompt)["hits"] for prompt in prompts]
    assert list(map(len, hits)) == [1, 1, 1, 0, 0]
    assert project.json("rebuild")["problems"] == []


def test_the_indexed_look_up_equals_a_naive_scan(project):
    chance = random.Random(3)
    words = ["".join(chance.choices("abcé", k=chance.randint(2, 4))) for _ in range(60)]
    keywords = {
        f"e{n}": [" ".join(chance.choices(words, k=chance.randint(1, 3))) for _ in range(2)] for n in range(100)
    }
    for name, own in keywords.items():
        project.entry(f"vocabulary/{name}", f"keywords: {', '.join(own)}")
    for _ in range(60):
        pieces = chance.choices(words, k=6) + chance.choice(list(keywords.values()))
        prompt = "".join(piece + chance.choice([" ", ", ", "_", "-", "\n"]) for piece in pieces)
        text = f" {normalise(prompt)[0].replace('-', ' ')} "
        naive = {name for name, own in keywords.items() if any(f" {keyword_forms(one)[0]} " in text for one in own)}
        assert set(fired(project, prompt)) == naive != set()


def test_settings_change_the_blacklist_and_fire_vocabulary_on_paths(project):
    project.entry(
        "vocabulary/money", "keywords: count, refund, noise", "MONEY\n\n## Modules\n- `Billing`: totals\n- Tax\n"
    )
    assert project.read("lib/Tax/a.php").raw == {}
    settings = "\ufeffexport DYNAMIC_RULES_VOCAB_PATHS=1\r\nDYNAMIC_RULES_MODULE_PREFIX='lib/' # here\r\n"
    project.write(".claude/jit-context/config.env", settings + "DYNAMIC_RULES_KEYWORD_BLACKLIST=^noise$\r\n")
    assert [bool(fired(project, text)) for text in ("count", "noise")] == [True, False]
    for number, path in enumerate(("lib/Tax/a.php", "lib/Billing/a.php", "app/RefundJob.php")):
        assert "MONEY" in project.read(path, session_id=str(number)).context
