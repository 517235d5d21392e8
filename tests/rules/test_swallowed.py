import pytest


@pytest.mark.parametrize(
    "template",
    ["! {}", "if {}; then exit 1; fi", "{} 2>/dev/null || true", "{} | wc -l", "{} && exit 1"],
)
def test_a_failure_that_reads_as_no_match(project, template):
    found, _ = project.findings(template.format("rg 'f(' f"))
    assert found == [("SYNTAX", "error"), ("SWALLOWED", "error")]
    project.write({"f": ""}).assert_quiet(template.format("rg f f"))


@pytest.mark.parametrize("command", ["rg 'f(' f || exit 2", "set -o pipefail; rg 'f(' f | wc"])
def test_a_failure_that_shows(project, command):
    assert project.findings(command)[0] == [("SYNTAX", "error")]
