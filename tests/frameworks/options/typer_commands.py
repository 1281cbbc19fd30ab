# $ train-model a.yaml
# $ train-model a.yaml 9 -w 8 --no-bias --fast --sizes 1 --sizes 2 --pair 3 0.5 --mode big --rate 2
# $ train-model
# $ train-model a.yaml -w wide
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer
from probe import report

app = typer.Typer()


class Mode(Enum):
    BIG = "big"
    SMALL = "small"


@app.command()
def train_model(
    ctx: typer.Context,
    config: Path,
    epochs: int = typer.Argument(3),
    width: Annotated[int, typer.Option("--width", "-w")] = 4,
    bias: bool = True,
    fast: bool = typer.Option(False, "--fast"),
    sizes: list[int] | None = None,
    pair: tuple[int, float] = (1, 2.0),
    mode: Mode = Mode.SMALL,
    rate: float = 1,
):
    report(config.suffix, epochs, width, bias, fast, sizes, pair, mode.name, rate)


@app.command()
def version():
    pass


app()
