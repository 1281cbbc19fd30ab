# $ train-model
# $ --depth 5 train-model --width 7
# $ missing
import click
from probe import report


@click.group()
@click.option("--depth", default=2)
@click.pass_context
def main(ctx, depth):
    ctx.ensure_object(dict)["depth"] = depth


@main.command()
@click.option("--width", default=3)
@click.pass_obj
def train_model(shared, width):
    report(shared["depth"], width)


main()
