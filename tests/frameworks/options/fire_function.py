# $ data
# $ data 8 --sizes [1,2] --rate=1e-3 --nobias --name a-b --fast
# $ --source 5 --sizes 1,x -w -3 --max-steps None
# $ --width 2
import fire
from probe import report


def main(source, width=4, sizes=(), rate=1, bias=True, name="", fast=False, max_steps=1):
    report(source, width, sizes, rate, bias, name, fast, max_steps)


fire.Fire(main)
