# $ 3
# $ 3 --max-steps 5
import typer
from probe import report


def main(width: int, max_steps: int = typer.Option(2)):
    report(width, max_steps)


typer.run(main)
