import os

# numpy does only integer work here, but its OpenBLAS would start a thread for each core as soon as it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
