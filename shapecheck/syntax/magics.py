"""What IPython's magics can do to a notebook's names. One that is not listed can do anything."""

from __future__ import annotations

import re

# These run Python in the notebook's own namespace: the rest of their line, or of their cell.
RUN_THEIR_LINE = frozenset({"time", "prun", "debug"})
RUN_THEIR_CELL = RUN_THEIR_LINE | {"capture"}
# These run a file or earlier input there, which may also define functions and classes anew.
RUN_OTHER_CODE = frozenset({"run", "rerun", "edit", "ed"})

_BIND_NOTHING = frozenset(
    """
    ! HTML SVG aimport alias alias_magic autoawait autocall automagic autoreload autosave bash
    bookmark cat cd clear cmd colors conda config cp dhist dirs doctest_mode env file gui hist
    history html javascript js killbgscripts latex ldir less lf lk ll load load_ext loadpy logoff
    logon logstart logstate logstop ls lsmagic lx magic mamba man markdown matplotlib micromamba
    mkdir more mv notebook page pastebin pdb pdef pdoc perl pfile pinfo pinfo2 pip popd pprint
    precision psearch psource pushd pwd pycat pypy python python2 python3 quickref recall rehashx
    reload_ext rep rm rmdir ruby save script set_env sh shell store svg sx system tb tensorboard
    tensorflow_version timeit unalias unload_ext uv watermark who who_ls whos writefile xmode
    """.split()
)
_SCRIPTS = "bash cmd perl pypy python python2 python3 ruby script sh".split()
_OPTIONS_THAT_BIND = {
    "store": re.compile(r"(?<!\S)-r"),
    "timeit": re.compile(r"(?<!\S)-v\s*\w"),
    **dict.fromkeys(_SCRIPTS, re.compile(r"--(?:out|err|proc)\b")),
}

KNOWN = frozenset().union(
    _BIND_NOTHING,
    RUN_THEIR_LINE,
    RUN_OTHER_CODE,
    "code_wrap macro pylab reset reset_selective sc xdel".split(),
)


def may_bind(magic: str, arguments: str) -> bool:
    if magic not in _BIND_NOTHING:
        return True
    return magic in _OPTIONS_THAT_BIND and bool(_OPTIONS_THAT_BIND[magic].search(arguments))
