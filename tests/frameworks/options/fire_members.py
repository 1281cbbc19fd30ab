# $ job train
# $ job train 7 --depth 3
# $ other --anything 2
import fire
from probe import report


class Job:
    def __init__(self, depth=1):
        self.depth = depth

    def train(self, width=2):
        report(self.depth, width)


fire.Fire({"job": Job, "other": lambda **options: report(*options.items())})
