# $ --xname a
# $ --xname=a --xwidth 8 --noxbias rest --xlist 1,2 --xsize 1 --xsize 2 --xact tanh
# $ -xname a --xbias=false
# $ --xwidth 2
# $ --xname a --xact gelu
from absl import app, flags
from probe import report

FLAGS = flags.FLAGS
flags.DEFINE_string("xname", None, "")
WIDTH = flags.DEFINE_integer("xwidth", 4, "")
flags.DEFINE_float("xrate", 1, "")
flags.DEFINE_bool("xbias", True, "")
flags.DEFINE_list("xlist", "a,b", "")
flags.DEFINE_multi_integer("xsize", [3], "")
flags.DEFINE_enum("xact", "relu", ["relu", "tanh"], "")
flags.mark_flag_as_required("xname")


def main(argv):
    lists = FLAGS.xlist, FLAGS.xsize, argv[1:]
    report(FLAGS.xname, WIDTH.value, FLAGS.xrate, FLAGS.xbias, FLAGS.xact, *lists)


app.run(main)
