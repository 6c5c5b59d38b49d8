"""Apart from `workers`, so that it can be imported before NumPy is."""

# The matrices are small, so threads only get in each other's way. Read when NumPy is imported.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
