import os

os.environ["SHAPECHECK_RAISE"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"
