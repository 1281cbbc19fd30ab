# $ in --out o
# $ --out o -w 8 in a b --no-bias --fast -vv --size 3 4 --tag x --tag y --mode BIG --upper
# $ in --out o --width=0
# $ in --out o --mode huge
# $ in
# $ in --out o --wid 3
import click
from probe import report


@click.command()
@click.argument("source")
@click.argument("others", nargs=-1)
@click.option("--out", required=True, type=click.Path())
@click.option("-w", "--width", type=click.IntRange(min=1), default=4)
@click.option("--learning-rate", "rate", default=0.5)
@click.option("--bias/--no-bias", default=True)
@click.option("--fast", is_flag=True)
@click.option("-v", count=True)
@click.option("--size", nargs=2, type=int)
@click.option("--tag", multiple=True)
@click.option("--mode", type=click.Choice(["big", "small"], case_sensitive=False))
@click.option("--lower", "case", flag_value="lower", default=True)
@click.option("--upper", "case", flag_value="upper")
@click.option("--steps", default="1,2", type=lambda text: [int(n) for n in text.split(",")])
@click.option("--twice", default=2, callback=lambda ctx, param, value: 2 * value)
def main(**values):
    report(*[values[name] for name in sorted(values)])


main()
