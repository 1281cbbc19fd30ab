from reporting.generated_fixes import try_fixes


def test_no_applied_fix_changes_a_value(tmp_path):
    counts, changed = try_fixes(tmp_path, seed=0, count=80)
    assert changed == []
    assert counts["applied"] >= 8
    assert counts["offered, and would change a value"] >= 8
