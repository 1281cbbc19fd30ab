from front_ends.commands import BUG, MENDED, MODEL, TRAIN, run, write


def flake8(folder, *arguments, stdin=b""):
    return run(folder, "flake8", *arguments, stdin=stdin).text.splitlines()


def places(lines):
    return sorted(" ".join(line.removeprefix("./").split()[:2]) for line in lines)


def test_several_jobs_with_suppressions_and_a_broken_file(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.shapecheck]\nexclude = ["skipped.py"]\n')
    write(
        tmp_path,
        bug=BUG,
        clean=MENDED,
        skipped=BUG,
        noqa=BUG.rstrip() + "  # noqa: SHP202\n",
        ignored=BUG.rstrip() + "  # shapecheck: ignore[view-strides]\n",
        broken="def f(:\n",
    )
    (tmp_path / "windows.py").write_bytes(BUG.replace("\n", "\r\n").encode("utf-8-sig"))
    first, *others = places(flake8(tmp_path, "-j", "2"))
    assert first.startswith("broken.py:1:") and first.endswith("E999")
    assert others == ["bug.py:4:10: SHP202", "windows.py:4:10: SHP202"]


def test_standard_input_is_checked_and_not_the_file(tmp_path):
    write(tmp_path, model=MENDED)
    named = flake8(tmp_path, "--stdin-display-name", "model.py", "-", stdin=BUG.encode())
    assert places(named) == ["model.py:4:10: SHP202"]
    assert places(flake8(tmp_path, "-", stdin=BUG.encode())) == ["stdin:4:10: SHP202"]


def test_imported_file_is_followed_and_its_change_noticed(tmp_path):
    write(tmp_path, model=MODEL.format(rows=8), train=TRAIN)
    assert flake8(tmp_path, "train.py") == []
    write(tmp_path, model=MODEL.format(rows=7))
    [line] = flake8(tmp_path, "train.py")
    assert line.startswith("train.py:4:10: SHP101")
    assert "model.py:5" in line


def test_bad_settings_do_not_end_the_run(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.shapecheck]\nignroe = []\n")
    write(tmp_path, model="import os\n")
    unused_import, ours = sorted(flake8(tmp_path, "model.py"))
    assert "F401" in unused_import
    assert "SHP002" in ours and "ignroe" in ours
