from jit_context.install.commands import direct_command
from tests.judge.test_semantic import BY_MEANING, model  # noqa: F401


def test_the_helper_judges_by_meaning_as_a_fresh_process_does_until_that_is_switched_off(project, model):  # noqa: F811
    project.entry("vocabulary/a11y", "description: Accessibility for screen readers and keyboards", "Use ARIA labels.")
    helper = project.warm_up()
    project.jit("semantic", "on", "--model", model)
    cold = project.prompt(BY_MEANING, via=direct_command(), session_id="")
    assert "ARIA" in cold.context
    for _ in range(2):
        assert project.warmly(lambda: project.prompt(BY_MEANING, session_id="")).raw == cold.raw
    project.jit("semantic", "off")
    assert project.warmly(lambda: project.prompt(BY_MEANING, session_id="")).raw == {}
    assert project.when_free()[0] == helper
