import os

# Before NumPy loads: tests that call the engine directly get one thread, as its workers do.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
