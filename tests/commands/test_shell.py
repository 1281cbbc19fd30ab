"""The shell reader, held against bash itself, whose `python` is a function that prints."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from shapecheck.project import command_files
from shapecheck.project.files import Sources

BASH = shutil.which("bash") if sys.platform == "linux" else None

SCRIPTS = {
    "quotes": r"""
        a='x  y'; b="$a z"; e=
        python train.py $a "$a" '$a' "$b"w \$a a\ b "" $e "$e" "q\"r" --k=$a "-${e}-" " $a $b "
    """,
    "continuations": """
        python train.py \\
          --a 1 \\
          --b "two \\
          lines" \\

        python train.py --c 3 # --d 4
        python train.py --e 5\\
          --f 6
    """,
    "defaults": """
        set=4; empty=
        : ${made:=7}
        python train.py ${set:-1} ${empty:-2} "${empty-3}" ${NEVER:-${set}x} $made ${set:+--on yes}
        python train.py ${1:-first} "${2:-two words}" ${NEVER:+--off} ${NEVER:--1} "$@"
        if [ -z "$WIDTH" ]; then WIDTH=64; fi
        python train.py $WIDTH
    """,
    "edits": """
        f=configs/big.model.yaml
        python train.py ${f##*/} ${f%.*} ${f%%.*} ${f#*/} ${f/big/small} ${#f} ${f:2:3} ${f^^}
        python train.py $(basename $f) $(dirname "$f") ${f//./_}
    """,
    "arrays": """
        sizes=(16 "3 2"
          64 # the last
        )
        sizes+=(128); sizes[0]=8; none=()
        declare -A heads=([small]=2 [large]=8)
        python train.py "${sizes[@]}" ${sizes[1]} ${#sizes[@]}
        python train.py "${sizes[*]}" ${sizes[-1]} "${none[@]}"
        for i in "${!sizes[@]}"; do python train.py ${sizes[$i]} ${sizes[i]}; done
        for m in small large; do python train.py ${heads[$m]} "${sizes[@]:1:2}"; done
    """,
    "loops": """
        for a in 1 2; do for b in {3..5} x{y,z}; do
          [ $b = 4 ] && continue
          [[ $a -eq 2 && $b == x* ]] && break
          python train.py $a $b
        done; done
        for ((i = 0; i < 3; i++)); do python train.py $((i * 2 + 1)) $((7 / (i + 1) % 4)); done
        n=1; while [ $n -le 8 ]; do python train.py $n; n=$((n * 2)); done
        until (( n < 14 )); do ((n--)); let n-=1; python train.py $n; done
        for k in $(seq 2 3 9); do python train.py $k; done
        for c in configs/*.yaml; do python train.py --config $c; done
    """,
    "conditionals": """
        for m in a b c d; do
          if [ "$m" == a ]; then w=1; elif [[ $m != b && $m != d ]]; then w=2; else w=3; fi
          case $m in a|b) h=4;; "c") h=5 ;; *) h=6;; esac
          ! test $m = c || h=7
          python train.py $w $h
        done
    """,
    "functions": """
        w=1
        run() { local w=$1 h; shift; h=9; python train.py $w $h "$@" $#; }
        function twice { run "$@"; run 5 "${@:2}"; return; run never; }
        twice 2 "a b" c
        python train.py $w
        (w=8; python train.py $w); python train.py $w
        cmd="python train.py --w $w"; cmd+=" --h 'x y'"; $cmd; eval $cmd
    """,
    "redirections": """
        python train.py --n 2 > /dev/null --after 1
        python train.py --n 3 2>&1 | cat
        true && python train.py --n 4 &> /dev/null
        python train.py --n 5 &
        wait
        cat <<EOF > /dev/null
        python train.py --never
        EOF
        exit 0
        python train.py --never
    """,
    "other files": """
        source common.sh
        export SHARED=3; PRIVATE=4
        EXTRA=5 bash inner.sh $FROM_COMMON "b c"
        cd "$(dirname "$0")/configs" && python ../train.py --inside
        here="$( cd "$( dirname "${BASH_SOURCE[0]}" )" >/dev/null 2>&1 && pwd )"
        python $here/train.py
    """,
}


@pytest.fixture
def project(tmp_path):
    files = {
        "train.py": "",
        "configs/a.yaml": "",
        "configs/b.yaml": "",
        "common.sh": "FROM_COMMON=12\n",
        "inner.sh": 'python train.py "$@" $SHARED ${PRIVATE:-none} $EXTRA\n',
        "pkg/__init__.py": "",
        "pkg/fit.py": "",
        "pyproject.toml": '[project.scripts]\nfit-it = "pkg.fit:main"\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def read(project, text, name="job.sh"):
    path = project / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return command_files.read_file(str(path), str(project), Sources())


def words(project, text, name="job.sh"):
    """An unknown word is its start and `?`, or `*` if it may be several."""
    return [
        " ".join(
            "*" if word.is_spread else f"{word.start}?" if word.text is None else word.text
            for word in command.arguments
        )
        for command in read(project, text, name).commands
    ]


def under_bash(project):
    prologue = (
        """python() { shift; { printf '%s\\037' "$@" .; printf '\\036'; } >> "$LOG"; }; """
        'export -f python; bash "$0"'
    )
    log = project / "log"
    log.write_text("")
    environment = {"LOG": str(log), "PATH": "/usr/bin:/bin"}
    subprocess.run([BASH, "-c", prologue, project / "job.sh"], cwd=project, env=environment)
    return [record.split("\x1f")[:-2] for record in log.read_text().split("\x1e")[:-1]]


def assert_as_bash(project, text):
    found = [[word.text for word in each.arguments] for each in read(project, text).commands]
    assert found
    assert found == under_bash(project), text


@pytest.mark.skipif(not BASH, reason="needs bash")
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_gives_the_commands_that_bash_runs(project, name):
    assert_as_bash(project, "\n".join(line[8:] for line in SCRIPTS[name].split("\n")))


@pytest.mark.skipif(not BASH, reason="needs bash")
def test_generated_words_expand_as_in_bash(project):
    parts = (
        "a --k= 1 -2 0.5 . / , é $v ${v} $s ${s} $e ${e:-d} ${v:+p} $((v+1)) ${l[1]} '$v' \"$s\" "
        '"x${v}y" "${l[@]}" "" \\$ [1,2] + @ : x=y "$v$s"'
    ).split()
    chance = random.Random(1)
    lines = ["v=3; s=' p q'; e=; l=(m 'n o')"]
    for _ in range(300):
        made = ["".join(chance.choices(parts, k=chance.randint(1, 3))) for _ in range(3)]
        line = "python train.py " + " ".join(made)
        if not any(f"${name}{more}" in line for name in "vse" for more in "a10xé["):
            lines.append(line)
    assert_as_bash(project, "\n".join(lines))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("python train.py --a $(nproc) --b=$B $OPTS `date`", ["--a ? --b=? * ?"]),
        ('python train.py --config $1 "${@:2}"', ["--config ? *"]),
        ("w=1; if [ -f x ]; then w=2; python train.py $w; fi; python train.py $w", ["2", "?"]),
        ("w=1; grep -q a b && w=2; python train.py $w", ["?"]),
        ("w=1; [ -d data ] || exit 1; python train.py $w", ["1"]),
        ("w=1; read w; python train.py $w", ["?"]),
        ("w=1; source ~/sizes.sh; python train.py $w", ["?"]),
        ("w=1; for f in $(ls); do python train.py $w; w=2; done", ["?"]),
        ("w=1; while read line; do python train.py $w $line; done < list", ["1 ?"]),
        ("for i in {1..999999}; do python train.py $i; done", ["?"]),
        ("while true; do python train.py 1; done", ["1"]),
        (
            "d=0; h=0; [ $1 = a ] && d=1; case $1 in a) h=1;; b) h=2;; esac\n"
            "python train.py $1 $d $h",
            ["a 1 1", "b 0 2", "? 0 0"],
        ),
        (
            "#SBATCH --array=0-2:2\nw=(8 16 32)\npython train.py ${w[$SLURM_ARRAY_TASK_ID]}",
            ["8", "32"],
        ),
    ],
)
def test_what_only_a_run_would_tell_is_unknown(project, script, expected):
    assert words(project, script) == expected


@pytest.mark.parametrize(
    "start",
    [
        "python3.11 -u -W ignore train.py",
        "./train.py",
        "$PYTHON $PROJECT/train.py",
        "CUDA_VISIBLE_DEVICES=0,1 nohup /opt/env/bin/python train.py",
        "srun --gres=gpu:1 -n 1 env A=1 time python train.py",
        "uv run --with numpy train.py",
        "conda run -n base python -m train",
        "torchrun --standalone --nproc_per_node 2 train.py",
        "python -m torch.distributed.launch --nproc_per_node=2 $MORE train.py",
        "accelerate launch --config_file a.yaml train.py",
        "deepspeed --num_gpus 2 --module train",
        "python -m pdb -c continue train.py",
        "cd /home/somebody/project; python train.py",
    ],
)
def test_launchers(project, start):
    [command] = read(project, f"{start} --n 1", "jobs/job.sh").commands
    assert (command.script, command.folder) == (str(project / "train.py"), str(project))
    assert [word.text for word in command.arguments] == ["--n", "1"]


def test_what_a_command_passes_on(project):
    script = (
        "export PYTHONPATH=$PYTHONPATH:pkg\nA=1 torchrun --nnodes=2 --nproc-per-node 4 train.py"
    )
    launched, console = read(project, f"{script}\nfit-it\npip install fit-it").commands
    variables = {name: word.text for name, word in launched.environment}
    assert (variables["A"], variables["WORLD_SIZE"], variables["RANK"]) == ("1", "8", "0")
    assert launched.import_folders == (str(project / "pkg"),)
    assert (console.script, console.function) == (str(project / "pkg" / "fit.py"), "main")


def test_a_value_is_placed_where_it_is_written(project):
    text = 'é=1\nwidth=64\nOPTS="--a 1\n  --b 22"\npython train.py --w=$width $OPTS \\\n  --é 333\n'
    for data in (text.encode(), b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()):
        [command] = read(project, data).commands
        places = {w.text: (w.place.line, w.place.column, w.place.length) for w in command.arguments}
        assert [places[key] for key in ("--w=64", "22", "333")] == [(2, 7, 2), (4, 7, 2), (6, 7, 3)]
        assert command.text == "python train.py --w=64 --a 1 --b 22 '--é' 333"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("for a in {1..99}; do for b in {1..99}; do python train.py $a; done; done", "2,000 comm"),
        ("for a in {1..999}; do for b in {1..999}; do :; done; done", "20,000 steps"),
        ("f() { f; }; f", "nested"),
        ("bash job.sh", "nested"),
        ("python gone.py", "gone.py does not exist"),
        ("cd gone; python train.py", "train.py does not exist"),
        ('python train.py --a "1', "not understood"),
    ],
)
def test_what_is_not_followed_is_said(project, script, reason):
    [skipped] = read(project, script).skipped
    assert reason in skipped.reason


def test_a_text_that_doubles_stays_small(project):
    assert words(project, "a=x; for i in {1..80}; do a=$a$a; done; python train.py $a") == ["*"]


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("python train.py --data <path to data> --n 2", ["--data ? --n 2"]),
        ("python train.py --data=<a>/<b> [--n N] [--m [M ...]]", ["--data=? * *"]),
        ("python train.py [options] [folder with images]", ["* ?"]),
        ("python train.py --n 2 ...", ["--n 2 *"]),
        (
            "python train.py --a /path/to/x --b {1,2} --c u|v --d DATA_DIR",
            ["--a ? --b ? --c ? --d ?"],
        ),
        (
            "python train.py --arch ARCH --data MNIST dims=[1,2]",
            ["--arch ? --data MNIST dims=[1,2]"],
        ),
        ("python train.py --n 2 (--m 3)", ["--n 2 *"]),
        ("python train.py --n ${N} --m ${YOUR SIZE} $@", ["--n ? --m ? *"]),
        ("python train.py \\ \n  # why\n  --n 2 \\ # two\n  --m 3 \\", ["--n 2 --m 3"]),
        ("python train.py --n 2\n  --m 3", ["--n 2 --m 3"]),
        ("$ python train.py --n 2\nit's done (python train.py)\n$ python train.py", ["--n 2", ""]),
        ("python train.py -h\n\nusage: train.py [-h]\n  --n N (it's)", ["-h"]),
        ("git clone x; cd x\nn=4\npython train.py --n $n  # it's quick", ["--n 4"]),
    ],
)
def test_a_readme_sketches_commands(project, block, expected):
    indented = "\n".join(f"    {line}" for line in block.split("\n"))
    for text in (f"```bash\n{block}\n```", f"Run:\n\n{indented}", f"1.  ~~~\n{indented}\n    ~~~"):
        assert words(project, f"# Use\n\n{text}\n\npython train.py\n", "README.md") == expected


def test_a_fence_indented_under_a_tab(project):
    text = '=== "pip"\n\n    Run `this`:\n\n    ```bash\n    python train.py --n 2\n    ```\n'
    assert words(project, text, "README.md") == ["--n 2"]
    place = read(project, text, "README.md").commands[0].arguments[1].place
    assert (place.line, place.column) == (6, 25)


def test_a_readme_enters_a_clone_that_is_named_like_its_package(project):
    text = "```bash\ngit clone x/pkg.git && cd pkg\npython pkg/fit.py 1\npython fit.py 2\n```\n"
    assert words(project, text, "README.md") == ["1", "2"]


def test_a_makefile(project):
    text = (
        "PYTHON ?= python\nW ?= 8# wide\nOPTS = --w $(W) \\\n  --h $(H)\nH := 2\nOPTS += --x\n"
        "ifeq ($(W),8)\nD = 1\nelse\nD = 2\nendif\n"
        "small:\n\t@$(PYTHON) train.py $(OPTS) --d $(D) --name $@\n"
        "large: W = 64\nlarge:\n\tfor s in 1 2; do \\\n\t  $(PYTHON) train.py $(W) $$s; done\n"
        "open: ; python train.py $(shell nproc) $(ARGS)\n"
    )
    expected = ["--w 8 --h 2 --x --d 1 --name small", "64 1", "64 2", "* *"]
    assert words(project, text, "Makefile") == expected
    assert read(project, text, "Makefile").commands[0].arguments[1].place.line == 2


def test_a_launch_json(project):
    configurations = [
        {"program": "${workspaceFolder}/train.py", "args": ["--url", "a//b", "${input:n}"]},
        {"module": "pkg.fit", "args": "--n 2", "cwd": "${workspaceFolder}/configs"},
        {"program": "${file}"},
    ]
    text = json.dumps({"configurations": configurations}, indent=1)
    text = "// made by hand\n" + text.replace("\n ]", ", /* more */\n ]")
    assert words(project, text, ".vscode/launch.json") == ["--url a//b ?", "--n 2"]
    first, second = read(project, text, ".vscode/launch.json").commands
    assert (first.arguments[1].place.line, second.folder) == (8, str(project / "configs"))
    assert read(project, "{\n,}x", ".vscode/launch.json").skipped[0].place.line == 2


def test_a_readme_enters_a_folder_under_a_placeholder(project):
    text = "```bash\ncd <Repository Root>/pkg/\npython fit.py 1\n```\n"
    (project / "other").mkdir()
    (project / "other" / "fit.py").touch()
    assert words(project, text, "README.md") == ["1"]


def test_a_script_is_found_under_the_path_of_another_machine(project):
    text = "python /home/me/git/project/pkg/fit.py 1\npython /usr/lib/pkg/fit.py 2\n"
    assert words(project, text, "run.sh") == ["1"]
