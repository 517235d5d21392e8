def test_only_with_strict(project):
    project.write({"f": "x\n"})
    assert project.query_rules("-F x") == []
    assert project.query_rules("-F x", strict=True) == ["UNSCOPED"]
    assert project.query_rules("-F x f:f", strict=True) == []
