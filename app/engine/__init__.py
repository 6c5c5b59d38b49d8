"""The numerics, as a function from a job to its answer. The web process imports only `jobs`.

Each folder uses only those below it: tasks, strategy, search, acquisition, models, space.

Shapes and words used throughout:

    rows       (m, parameters)  codes, in the user's units; see `app.domain.parameters`
    positions  (m, parameters)  the same on axes from 0 to 1, where each level has an equal share
    features   (m, width)       what a surrogate sees: positions, one-hot labels and descriptors
    latent                      an outcome on the scale that is modelled: about standard normal
    score                       a goal's latent, turned so that less is better

A tuned constant says where it comes from. "Tuned" means on generated problems and laboratory
tables; `benchmarks/ablation.py` measures what each heuristic is worth.
"""
