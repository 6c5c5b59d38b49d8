"""The gest-api generator, with what Xopt expects beyond that standard."""

from typing import TYPE_CHECKING, Any

from asktell.adapters import gest
from asktell.errors import Unsupported
from asktell.tables import records

if TYPE_CHECKING:
    from pandas import DataFrame


class Generator(gest.Generator):
    """Goes wherever one of Xopt's own generators does."""

    # Xopt would hand the id to the user's function, which often writes every input to the machine.
    returns_id = False

    def generate(self, n_candidates: int) -> list[dict[str, Any]]:
        return self.suggest(n_candidates)

    def add_data(self, new_data: DataFrame) -> None:
        """Earlier results, from `Xopt(data=...)`. Those that the study has are passed over."""
        self._rows.load(map(self._row, records(new_data)), self._constants)

    @property
    def data(self) -> DataFrame:
        return self.study.trials("completed").to_frame()

    @data.setter
    def data(self, _: DataFrame) -> None:
        raise Unsupported(
            "the results are on the service, where they are unchanged. Set one aside with"
            " generator.study.correct(id, status='abandoned'), or start a new generator"
        )
