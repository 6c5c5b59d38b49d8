"""Skeletal formulas, as bare outlines: a page gives them its own colour, and no markup travels."""

from xml.etree import ElementTree

from rdkit import rdBase
from rdkit.Chem import rdCoordGen
from rdkit.Chem.Draw import rdMolDraw2D

from app.domain.insights import Drawing
from app.engine.jobs import Draw
from app.engine.space.molecules import parsed


def draw(job: Draw) -> list[Drawing]:
    with rdBase.BlockLogs():
        return [_drawing(smiles) for smiles in job.structures]


def _drawing(smiles: str) -> Drawing:
    canvas = rdMolDraw2D.MolDraw2DSVG(-1, -1)  # as large as the molecule needs
    canvas.drawOptions().useBWAtomPalette()  # or each bond to a heteroatom comes in two halves
    canvas.drawOptions().baseFontSize = 0.9  # legible in a thumbnail
    molecule = parsed(smiles)
    rdCoordGen.AddCoords(molecule)  # the default layout lets the rings of bulky ligands overlap
    canvas.DrawMolecule(molecule)
    canvas.FinishDrawing()
    picture = ElementTree.fromstring(canvas.GetDrawingText())
    lines: list[str] = []
    shapes: list[str] = []
    for path in picture.iterfind("{*}path"):
        group = lines if "fill:none" in path.get("style", "") else shapes
        group += path.get("d", "").split()
    *_, width, height = map(float, picture.attrib["viewBox"].split())
    return Drawing(width=width, height=height, lines=" ".join(lines), shapes=" ".join(shapes))
