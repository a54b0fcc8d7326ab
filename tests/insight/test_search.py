import pytest


@pytest.fixture
def shop(project):
    project.entry("vocabulary/invoices", "title: Invoices\nkeywords: credit note", "An issued invoice never changes.")
    project.entry("vocabulary/tax", "description: VAT rates", "The invoice shows the rate of its day.")
    project.entry("paths/pdf", "globs: src/pdf/**", "Fonts are embedded in each invoice.")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block", "Use a lease.")
    project.entry("replies/estimates", "match: ~[0-9]+ days", "Give no estimates.")
    return project


def names(project, *words):
    return [found["entry"].rpartition("/")[2][:-3] for found in project.json("search", *words)["results"]]


def test_every_dimension_is_searched_and_the_best_comes_first(shop):
    found = names(shop, "invoice")
    assert found[0] == "invoices" and set(found) == {"invoices", "tax", "pdf"}
    assert names(shop, "force", "push") == ["no-force"]
    assert names(shop, "estimating") == ["estimates"]
    assert names(shop, "invoice", "--limit", "1") == ["invoices"]


def test_it_gives_the_fit_that_a_prompt_gets(shop):
    hit = shop.evaluate("UserPromptSubmit", prompt="VAT rates")["hits"][0]
    assert shop.json("search", "VAT rates")["results"][0]["fit"] == hit["fit"]


def test_it_prints_a_path_that_can_be_opened_or_says_that_nothing_fits(shop):
    assert (shop.root / shop.jit("search", "vat").split()[1]).is_file()
    assert "No entry" in shop.jit("search", "zebra")
    assert "Give some words" in shop.jit("search", " ", status=2)
