"""Molecules as coordinates, in which similar ones lie close together."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdFingerprintGenerator, rdMolDescriptors
from scipy.special import ndtri
from scipy.stats import rankdata

from app.domain.errors import invalid, shown
from app.domain.parameters import CategoricalParameter
from app.domain.study import Study
from app.domain.values import Array

# Principal components that are kept of each view. Fewer molecules than this lose nothing.
COMPONENTS = 48
FINGERPRINT_SIZE, FINGERPRINT_RADIUS = 512, 2
# Size, shape, polarity and charge, from the graph alone. These take about a millisecond together,
# a fifth of RDKit's whole list.
SCALARS = (
    *("MolWt", "MolLogP", "MolMR", "TPSA", "LabuteASA", "FractionCSP3", "HallKierAlpha"),
    *("Kappa1", "Kappa2", "Kappa3", "Chi0v", "Chi1v", "Chi2v", "NumValenceElectrons"),
    *("NumHDonors", "NumHAcceptors", "NHOHCount", "NOCount", "NumHeteroatoms"),
    *("NumAromaticRings", "NumAliphaticRings", "NumAromaticHeterocycles"),
    *("MaxPartialCharge", "MinPartialCharge"),
)
VECTORS = ("SlogP_VSA_", "SMR_VSA_", "PEOE_VSA_", "MQNs_")
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(
    radius=FINGERPRINT_RADIUS, fpSize=FINGERPRINT_SIZE, includeChirality=True
).GetCountFingerprintAsNumPy
_INORGANIC = Chem.MolFromSmarts("[!#1;!#6;!#7;!#8;!#9;!#16;!#17;!#35;!#53]")


def check_structures(study: Study) -> None:
    for index, parameter in enumerate(study.definition.parameters):
        if isinstance(parameter, CategoricalParameter) and parameter.smiles:
            for key, smiles in parameter.smiles.items():
                if parsed(smiles) is None:
                    detail = f"the structure of {shown(key)} cannot be read: {shown(smiles)}"
                    raise invalid(detail, "parameters", index, "smiles", key)


def views(parameter: CategoricalParameter) -> list[Array]:
    """By properties and by substructures, each of shape (values by rising code, components)."""
    if not (smiles := parameter.smiles):
        return []
    keys = parameter.named_codes
    return _views(tuple(smiles.get(key) for key in sorted(keys, key=keys.__getitem__)))


@lru_cache(maxsize=32)
def _views(structures: tuple[str | None, ...]) -> list[Array]:
    """A retired value may have no structure, and lies in the middle."""
    known = np.array([smiles is not None for smiles in structures])
    with rdBase.BlockLogs():
        described = [_described(smiles) for smiles in structures if smiles]
    properties, counts = map(np.array, zip(*described, strict=True))
    # Ranks, since a few large molecules would otherwise set every scale. What RDKit cannot compute,
    # such as a metal's partial charge, counts as average.
    ranks = rankdata(properties, axis=0, nan_policy="omit")
    scores = np.nan_to_num(ndtri((ranks - 0.5) / np.maximum((ranks > 0).sum(axis=0), 1)))
    found = []
    for view in (scores, np.log1p(counts, dtype=float)):
        if (components := _components(view)).size:
            found.append(np.zeros((len(structures), components.shape[1])))
            found[-1][known] = components
    return found


def _described(smiles: str) -> tuple[Array, Array]:
    molecule = parsed(smiles)
    numbers: Iterable[float] = [
        *(getattr(Descriptors, name)(molecule) for name in SCALARS),
        *(number for name in VECTORS for number in getattr(rdMolDescriptors, name)(molecule)),
    ]
    properties = np.array(numbers, dtype=float)
    return np.where(np.isfinite(properties), properties, np.nan), _MORGAN(molecule)


def _components(view: Array) -> Array:
    """Scaled so that two molecules have a mean squared distance of 1, as two labels do."""
    centred = view - view.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(view))
    kept = np.flatnonzero(variances > 1e-9)[-COMPONENTS:]
    return centred @ axes[:, kept] / np.sqrt(2 * variances[kept].sum() + 1e-300)


def parsed(smiles: str) -> Chem.Mol | None:
    """Complexes are often written with more bonds than valence allows, so those pass."""
    syntax = Chem.SmilesParserParams()
    # Or the text after a space would be taken as a name, and "CCO is ethanol" would pass.
    syntax.sanitize = syntax.parseName = syntax.removeHs = False
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles, syntax)
        if molecule is None or not molecule.GetNumAtoms():
            return None
        molecule.UpdatePropertyCache(strict=False)
        molecule = Chem.RemoveHs(molecule, sanitize=False)
        lenient = Chem.SANITIZE_PROPERTIES if molecule.HasSubstructMatch(_INORGANIC) else 0
        failed = Chem.SanitizeMol(molecule, Chem.SANITIZE_ALL ^ lenient, catchErrors=True)
        return None if failed else molecule
