"""The model of argparse, held against the real one on generated parsers and command lines."""

import argparse
import contextlib
import io
import random

import pytest
from config_runs import assert_agree, inferred, interpreted, real, write

from shapecheck.certainty.causes import Cause

PREAMBLE = """
import argparse

class Doubled(argparse.Action):
    def __call__(self, parser, namespace, values, option_string=None):
        setattr(namespace, self.dest, [values, values])

def positive(text):
    if int(text) <= 0:
        raise argparse.ArgumentTypeError("not positive")
    return int(text)
"""
NAMES = ["width", "width-scale", "depth", "drop_rate", "mode", "max-len", "seed"]
VALUES = ["1", "2", "2", "3", "3", "16", "-4", "0.5", "a"]


def option(chance, name, dash):
    """The arguments of one `add_argument`, and some words that use it."""
    is_positional = chance.random() < 0.15
    flags = [name.replace("-", "_")] if is_positional else [f"{dash}{dash}{name}"]
    flags[:0] = [f"{dash}{name[-1]}"] * (not is_positional and chance.random() < 0.2)
    settings, count = {}, 0
    action = chance.choice(
        [None, None, None, "'append'", "'extend'", "Doubled"]
        + ["'store_true'", "'store_false'", "'count'", "'store_const'", "'append_const'"]
        * (not is_positional)
        + ["argparse.BooleanOptionalAction"] * (not is_positional and dash == "-")
    )
    if action in (None, "'append'", "'extend'", "Doubled"):
        nargs = chance.choice([None, None, None, 2, "?", "*", "+", "..."])
        nargs = "+" if action == "'extend'" else nargs
        count = {None: 1, 2: 2, "?": chance.randint(0, 1)}.get(nargs, chance.randint(0, 3))
        settings["nargs"] = nargs and repr(nargs)
        settings["const"] = chance.choice(["7", "'8'"]) if nargs == "?" else None
        settings["type"] = chance.choice([None, "int", "int", "float", "str", "positive", "bool"])
        if nargs in (None, "+") and chance.random() < 0.2:
            settings["choices"] = chance.choice(["range(4)", "[1, 2, '2', '3']"])
        defaults = ["[5]"] if action else ["5", "'6'", "[1, 2]", "argparse.SUPPRESS"]
        settings["default"] = chance.choice([None, *defaults])
    elif action.endswith("const'"):
        settings["const"] = "9"
    if not is_positional:
        settings["required"] = "True" if chance.random() < 0.1 else None
        settings["dest"] = repr(f"{name[0]}_{len(name)}") if chance.random() < 0.15 else None
    given = [f"{key}={value}" for key, value in {**settings, "action": action}.items() if value]
    flag, words = chance.choice(flags), chance.choices(VALUES, k=count)
    flag = chance.choice([flag] * 6 + [flag[:5], flag.replace("--", "--no-")])
    if not is_positional:
        words = [f"{flag}={words[0]}"] if count == 1 and chance.random() < 0.3 else [flag, *words]
    return ", ".join([*map(repr, flags), *given]), words, is_positional


def generated(seed):
    chance = random.Random(seed)
    dash = chance.choice("-----+")
    settings = chance.choice(
        [
            "",
            "",
            "allow_abbrev=False",
            "argument_default=argparse.SUPPRESS",
            "argument_default=None",
        ]
    )
    settings = f"prefix_chars={dash!r}, conflict_handler='resolve', {settings}"
    lines = [f"base = argparse.ArgumentParser(add_help=False, {settings})"]
    uses, names = [], chance.sample(NAMES, 6)

    def add(owner, count, only_optional=False):
        for _ in range(count):
            arguments, words, is_positional = option(chance, names.pop(), dash)
            if only_optional and (is_positional or "required" in arguments):
                continue
            lines.append(f"{owner}.add_argument({arguments})")
            uses.extend([words] * chance.choice([0, 1, 1, 1, 2 - is_positional]))

    add("base", 1)
    lines.append(f"parser = argparse.ArgumentParser(parents=[base], {settings})")
    add("parser.add_argument_group('more')", 2)
    if chance.random() < 0.3:
        lines.append(f"group = parser.add_mutually_exclusive_group(required={seed % 2 == 0})")
        lines.append(f"group.add_argument('{dash}{dash}zero', action='store_true')")
        add("group", 1, only_optional=True)
    if chance.random() < 0.3:
        lines.append("parser.set_defaults(depth=[11], other='12')")
    chance.shuffle(uses)
    parses = ["parse_args()", "parse_known_args()"]
    if chance.random() < 0.3:
        lines.append("jobs = parser.add_subparsers(dest='job')")
        lines.append(f"fit = jobs.add_parser('fit', aliases=['f'], prefix_chars={dash!r})")
        uses.append([chance.choice(["fit", "f", "fit", "other"])])
        add("fit", 2)
    uses += [["--unheard", "1"]] * (chance.random() < 0.15)
    parse = chance.choice(parses)
    lines.append(f"args, extras = parser.{parse}{'' if 'known' in parse else ', []'}")
    lines.append("out = sorted(vars(args)), [vars(args)[k] for k in sorted(vars(args))], extras")
    return PREAMBLE + "\n".join(lines), [word for words in uses for word in words]


@pytest.mark.parametrize("batch", range(3))
def test_generated_parsers_agree_with_the_real_ones(tmp_path, batch):
    outcomes = []
    for seed in range(100 * batch, 100 * batch + 100):
        source, words = generated(seed)
        write(tmp_path, {"main.py": source})
        try:
            with contextlib.redirect_stderr(io.StringIO()):
                expected = real(tmp_path, *words)
        except SystemExit:
            stopped = interpreted(tmp_path, *words).run.progress.stopped_by
            assert getattr(stopped, "cause", None) is Cause.REFUSED_COMMAND, (source, words)
            outcomes.append("refused")
        except (argparse.ArgumentError, AttributeError, TypeError):
            continue  # the parser itself is at fault
        else:
            assert repr(inferred(tmp_path, *words)) == repr(expected), (source, words)
            outcomes.append("parsed")
    assert min(map(outcomes.count, ("parsed", "refused"))) >= 15


def test_two_stages_with_a_file_of_arguments(tmp_path):
    source = """
import argparse, sys
first = argparse.ArgumentParser(add_help=False, fromfile_prefix_chars="@")
first.add_argument("--preset", default="small")
known, rest = first.parse_known_args()
parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=1)
parser.add_argument("--depth", type=int, default=1)
parser.add_argument("files", nargs="*")
parser.set_defaults(**{"small": {"width": 8}, "large": {"width": 64, "depth": 4}}[known.preset])
args = parser.parse_intermixed_args(rest, argparse.Namespace(kept=1))
sys.argv = [sys.argv[0], "--depth", "9"]
out = args.width, args.depth, args.files, args.kept, parser.parse_args().depth
"""
    files = {"main.py": source, "more.txt": "--preset\r\nlarge\r\n--depth=2\r\n"}
    assert_agree(tmp_path, files, "a", "@more.txt", "b")


def test_a_parser_that_another_module_builds(tmp_path):
    options = """
import argparse
parser = argparse.ArgumentParser()
model = parser.add_argument_group("model")
model.add_argument("--width", type=int, default=1)
for name in ("a", "b"):
    parser.add_argument(f"--{name}", type=lambda s: [int(n) for n in s.split(",")], default="1")
args = parser.parse_args()
args.double = 2 * args.width
"""
    main = "from options import args\nout = args.double, args.a, args.b"
    assert_agree(tmp_path, {"main.py": main, "options.py": options}, "--wid=4", "--a", "2,3")
