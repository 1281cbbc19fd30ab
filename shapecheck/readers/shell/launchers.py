"""From the words of one command to the Python script that they start."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shapecheck.findings.analysis import Place
from shapecheck.readers.command import Command, SkippedCommand
from shapecheck.readers.shell.state import Reading
from shapecheck.readers.shell.texts import (
    Text,
    after,
    as_word,
    known,
    plain,
    start_of,
    unknown,
    written,
)

SHELLS = frozenset({"bash", "sh", "zsh", "dash", "sbatch", "qsub"})
SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".sbatch", ".slurm", ".pbs")

# Each of these starts a command that follows its own options.
_WRAPPERS = frozenset(
    "apptainer conda env exec hatch horovodrun ibrun jsrun mamba micromamba mpiexec mpirun nice "
    "nohup nsys numactl pdm pipenv pixi poetry rye setsid singularity srun stdbuf sudo taskset "
    "time timeout uv xvfb-run".split()
)
_NEED_RUN = frozenset("conda hatch mamba micromamba pdm pipenv pixi poetry rye uv".split())
_DISTRIBUTED = frozenset(
    "accelerate accelerate.commands.launch deepspeed torch.distributed.launch "
    "torch.distributed.run torchrun".split()
)
_TOOL_MODULES = frozenset({"cProfile", "debugpy", "ipdb", "pdb"})
_PYTHON = re.compile(r"(i?python[\d.]*|py)(\.exe)?")
_STANDS_FOR_PYTHON = re.compile(r"py|launch|torchrun", re.IGNORECASE)
_SETTING = re.compile(r"([A-Za-z_]\w*)=")
_FOLDER_OPTIONS = ("--chdir", "--directory", "--cwd")


def program_of(word: Text) -> str:
    """The name of a program, whose folder may be unknown."""
    tail = written(word).rpartition("/")[2]
    is_known = word and word[-1].is_known and (known(word) or "/" in word[-1].text)
    return tail if is_known else "python" if _STANDS_FOR_PYTHON.search(tail) else ""


@dataclass
class Launch:
    """One command, from which the programs that only start another are peeled off."""

    reading: Reading
    words: list[Text]
    folders: tuple[str, ...]
    environment: dict[str, Text]
    text: str
    place: Place | None
    passes_rank: bool = field(default=False, init=False)

    def unwrap(self) -> None:
        while self.words and (wrapper := program_of(self.words[0])) in _WRAPPERS:
            if wrapper in _NEED_RUN and "run" not in map(known, self.words[1:4]):
                return
            rest = self.words[1:]
            count = next((at for at, word in enumerate(rest) if self._is_program(word)), len(rest))
            for word in rest[:count]:
                if setting := _SETTING.match(start_of(word)):
                    self.environment[setting[1]] = after(word, setting.end())
            if folder := known(_option(rest[:count], *_FOLDER_OPTIONS) or ()):
                found = self.reading.find(self.folders, folder, "folder")
                self.folders = tuple(path for _, path in found) or self.folders
            self.words = rest[count:]

    def _is_program(self, word: Text) -> bool:
        name = program_of(word)
        if _SETTING.match(start_of(word)) or start_of(word).startswith("--"):
            return False
        return bool(
            name in (*_WRAPPERS, *_DISTRIBUTED, *SHELLS, "-m")
            or _PYTHON.fullmatch(name)
            or name.endswith((".py", *SCRIPT_SUFFIXES))
            or (name and self.reading.surroundings.console_script(name))
        )

    def start(self) -> None:
        """Add the command to the reading, if it starts Python."""
        name, rest = program_of(self.words[0]), self.words[1:]
        if self.reading.is_prose and name.endswith(".py") and written(self.words[0]) == name:
            if start_of(rest[0] if rest else ()).startswith("-"):  # else it is a listing of files
                self._python(self.words)
        elif name.endswith(".py") or name == "-m":
            self._python(self.words)
        elif _PYTHON.fullmatch(name):
            self._python(rest)
        elif name in _DISTRIBUTED:
            self._distributed(name, rest)
        elif name and (target := self.reading.surroundings.console_script(name)):
            module, _, function = target.partition(":")
            self._module(module, rest, function)
        elif not name and any(written(word).endswith(".py") for word in rest[:1]):
            self._skip("the program that it starts is not known")

    def _python(self, words: list[Text]) -> None:
        at = 0
        while at < len(words):
            text = known(words[at])
            if text in ("-c", "-", "-V", "--version"):
                return
            if text and re.fullmatch(r"-[BEIOPSbdiqsuv]*m", text) and words[at + 1 :]:
                self._module(known(words[at + 1]), words[at + 2 :])
                return
            is_options = text is None and any(map(_is_script, words[at + 1 : at + 2]))
            if not (
                start_of(words[at]).startswith("-") or (is_options and not _is_script(words[at]))
            ):
                self._script(words[at], words[at + 1 :])
                return
            at += 2 if text in ("-W", "-X") else 1

    def _distributed(self, launcher: str, words: list[Text]) -> None:
        if launcher == "accelerate" and [*map(known, words[:1])] != ["launch"]:
            return
        marks = ("-m", "--module", "--no-python", "--no_python")
        at = next((i for i, w in enumerate(words) if _is_script(w) or known(w) in marks), None)
        if at is None:
            self._skip("its script is not known")
            return
        options = words[:at]
        flags = {known(word) for word in options}
        self.passes_rank = launcher in ("deepspeed", "torch.distributed.launch")
        self.passes_rank &= flags.isdisjoint({"--use_env", "--use-env", "--no_local_rank"})
        if "accelerate" not in launcher:  # which may start a single, plain process
            self.environment |= _ranks(options, launcher != "deepspeed")
        rest = words[at + 1 :]
        if _is_script(words[at]):
            self._script(words[at], rest)
        elif rest and known(words[at]) in marks[:2]:
            self._module(known(rest[0]), rest[1:])
        elif rest:
            self.words = rest
            self.start()

    def _module(self, name: str | None, words: list[Text], function: str | None = None) -> None:
        if name in _DISTRIBUTED:
            self._distributed(name, words)
        elif name in _TOOL_MODULES:
            at = next((i for i, w in enumerate(words) if _is_script(w) or known(w) == "-m"), None)
            self._python([] if at is None else words[at:])
        elif name is None:
            self._skip("its module is not known")
        else:
            self._own_module(name.replace(".", "/"), words, function)

    def _own_module(self, stem: str, words: list[Text], function: str | None) -> None:
        names = [f"{stem}/{'__init__' if function else '__main__'}.py", f"{stem}.py"]
        homes = [(folder, folder) for folder in self.folders if not function]
        homes += [(folder, each) for folder in self.folders for each in self._path(folder)]
        installed = self.reading.surroundings.package_folders()
        homes += [(folder, each) for folder in self.folders for each in installed]
        for folder, home in homes:
            for name in names:
                for _, path in self.reading.find((home,), name, "file"):
                    self._add(folder, path, words, function, [home])
                    return

    def _script(self, word: Text, words: list[Text]) -> None:
        name = path_in(word)
        found = self.reading.find(self.folders, name, "file") if name else []
        found = found or (self._moved(name) if name else [])
        if found := found or (self._in_one_subfolder(name) if name else []):
            self._add(*found[0], words)
        else:
            self._skip(f"{written(word)} {'does not exist' if known(word) else 'is not known'}")

    def _moved(self, name: str) -> list[tuple[str, str]]:
        """A job script often names the project by its place on its author's machine."""
        if not name.startswith(("/", "~/")) or re.match(r"/(usr|opt)/|.*/site-packages/", name):
            return []
        parts = name.split("/")
        tails = ("/".join(parts[at:]) for at in range(2, len(parts)))
        found = (self.reading.find(self.reading.folders, tail, "file") for tail in tails)
        return next(filter(None, found), [])

    def _in_one_subfolder(self, name: str) -> list[tuple[str, str]]:
        """A README often takes its reader to be in `src` or `scripts` already."""
        reading, home = self.reading, self.folders[:1]
        if not reading.is_prose or home != reading.folders[:1]:
            return []
        names = reading.surroundings.listing(home[0])
        folders = tuple(path for each in names for _, path in reading.find(home, each, "folder"))
        found = reading.find(folders, name, "file")
        return found if len(found) == 1 else []

    def _path(self, folder: str) -> list[str]:
        pieces = self.environment.get("PYTHONPATH", ())
        text = "".join(piece.text if piece.is_known else "\0" for piece in pieces)
        names = [
            name for name in re.split(r":(?![\\/]\w)|:(?=/)", text) if name and "\0" not in name
        ]
        return [path for name in names for _, path in self.reading.find((folder,), name, "folder")]

    def _add(
        self,
        folder: str,
        script: str,
        words: list[Text],
        function: str | None = None,
        homes: Sequence[str] = (),
    ) -> None:
        self.reading.commands.append(
            Command(
                text=self.text,
                folder=folder,
                arguments=tuple(map(as_word, words)),
                environment=tuple((name, as_word(text)) for name, text in self.environment.items()),
                place=self.place,
                script=script,
                function=function,
                import_folders=(*homes, *self._path(folder)),
                passes_rank=self.passes_rank,
            )
        )

    def _skip(self, reason: str) -> None:
        self.reading.skipped.append(SkippedCommand(self.text, reason, self.place))


def path_in(word: Text) -> str | None:
    """A path, less an unknown folder at its start, such as that of `$PROJECT/train.py`."""
    pieces = tuple(piece for piece in word if piece.text)
    if pieces and not pieces[0].is_known and (rest := known(pieces[1:])):
        return rest[1:] if rest.startswith("/") else None
    return known(word)


def _is_script(word: Text) -> bool:
    return written(word).endswith(".py") and not start_of(word).startswith("-")


def _option(words: list[Text], *flags: str) -> Text | None:
    for at, word in enumerate(words):
        flag, equals, _ = start_of(word).partition("=")
        if flag.replace("_", "-") in flags:
            return after(word, len(flag) + 1) if equals else next(iter(words[at + 1 :]), None)
    return None


def _ranks(options: list[Text], has_one_by_default: bool) -> Mapping[str, Text]:
    """The first process, which every launch has."""
    is_plain = all(known(word) is not None for word in options)
    default = plain("1") if is_plain else unknown()
    local = _option(options, "--nproc-per-node", "--num-gpus")
    local = local or (default if has_one_by_default else unknown())
    counts = known(local), known(_option(options, "--nnodes", "--num-nodes") or default)
    sizes = [int(count) for count in counts if count and re.fullmatch(r"\d{1,9}", count)]
    world = plain(str(sizes[0] * sizes[1]), local[-1].place) if len(sizes) == 2 else unknown()
    return {"RANK": plain("0"), "LOCAL_RANK": plain("0"), "WORLD_SIZE": world}
