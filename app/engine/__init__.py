"""The numerics, as a function from a job to its answer. The web process imports only `jobs`.

Shapes and words used throughout:

    rows       (m, parameters)  codes, in the user's units; see `app.domain.parameters`
    positions  (m, parameters)  the same on axes from 0 to 1, where each level has an equal share
    features   (m, width)       what a surrogate sees: positions, one-hot levels and descriptors
    latent                      an outcome after its warp: about zero mean and unit variance
    score                       latent, and turned so that less is better
"""
