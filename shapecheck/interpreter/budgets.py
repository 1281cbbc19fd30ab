"""Every allowance of steps. Steps are counted, never seconds, so all machines agree."""

# A file's top level.
STEPS_FOR_TOP_LEVEL = 600_000
STEPS_BEFORE_TENSORS = 100_000  # the rest is earned by making tensors
STEPS_FOR_PACKAGE = 800  # an __init__.py is no script, but may do much to load lazily
STEPS_AFTER_OVERRUN = 200  # for each further statement, which is enough to define things

# The commands of one script. Each has the steps of a top level, and these say how many are run.
STEPS_FOR_FAILING_COMMANDS = 600_000  # a run is far dearer once a failure has lost its shapes
STEPS_FOR_COMMANDS = 1_000_000
STEPS_FOR_FRUITLESS_COMMANDS = 300_000  # that are not checked as far as a loss
STEPS_PER_LISTED_COMMAND = 300  # on top of those, since a long list may hide more
STEPS_PER_NEW_OPERATION = 300  # which such a run is forgiven
NAMED_COMMANDS_SCALE = 10  # for those that the user has asked about
STEPS_FOR_COMMANDS_IN_HASTE = 15_000
STEPS_PER_COMMAND = 2_000  # for what costs time and no steps

# A function without parameters is a script, and a file of tests has hundreds.
STEPS_PER_SCRIPT = 100_000
STEPS_FOR_ALL_SCRIPTS = 250_000
LEAST_STEPS_PER_SCRIPT = 2_000

# Code that nobody calls. A scenario starts with a share of its steps, and earns the rest.
STEPS_PER_CLASS = 3_000
STEPS_PER_LATE_METHOD = 300  # once an earlier one has used up those of its class
STEPS_PER_RANK = 600  # for a short `forward` that leaves the rank of its input open
STEPS_FOR_OPTIONS = 800
STEPS_FOR_VARIATIONS = 4_000  # of one class, with its default numbers and one option changed
STEPS_FOR_VARIED_RUNS = 28_000  # the same for a script
STEPS_PER_FUNCTION = 1_000
STEPS_PER_HELPER = 400  # of a builder: on symbolic settings it only builds a model of unknowns
STEPS_PER_MODEL = 20_000  # a class with its default numbers, in a file without builders
STEPS_PER_BUILDER = 30_000
STEPS_FOR_A_FAMILY = 8_000  # of builders; one that is cut short ends it
STEPS_FOR_LIKE_BUILDERS = 3_000  # of those, for the ones that name no further code of the file
STEPS_WITHOUT_SHAPES = 200
SHARE_WITHOUT_SHAPES = 10  # one step in so many, on top of those

# A summary lists every layer and parameter, and gets more steps for each.
STEPS_PER_SUMMARIZED_PART = 200
STEPS_FOR_A_SUMMARY = 3_000_000

RERUN_SCALE = 3  # for the judge's reruns, which go without the guesses that save steps
STEPS_TO_SPARE_IN_A_RERUN = 20_000  # which ends soon after the place of its failure
THOROUGH_SCALE = 20

# Tensor operations cost steps, and earn some.
STEPS_PER_OPERATION = 6
STEPS_EARNED = 50
STEPS_EARNED_BY_A_SCRIPT = 2_000
STEPS_FOR_NEW_GROUND = 30  # so that the budget grows with what is checked

# Imported names and decorators.
STEPS_PER_BINDING = 40_000
STEPS_PER_MODULE = 150_000  # after which it is no longer run in order
STEPS_FOR_ALL_BINDINGS = 1_000_000
STEPS_PER_DECORATOR = 8_000

# A call into an installed library that has nothing to do with torch.
FORKS_PER_EXCURSION = 100

# Loops.
STEPS_OF_A_COSTLY_CALL = 120  # which a loop does not make again on a like state
STEPS_OF_A_COSTLY_ROUND = 300  # which is repeated only for a change that can matter
STEPS_TO_UNROLL = 6_000  # for a loop that only counts, outside a constructor
STEPS_TO_UNROLL_IN_TRAINING = 1_500  # for a long one inside a training loop, as a rollout is
STEPS_TO_UNROLL_EARNING = 60_000  # for a short one that keeps making tensors, as of layers
STEPS_TO_UNROLL_OBJECTS = 400_000
