"""The layout of a plate."""

from hypothesis import given
from hypothesis import strategies as st

from app.domain.plates import Plate, lay_out


def lines(wells, shared):
    """The settings in each row, and in each column."""
    rows, columns = {}, {}
    for well, settings in zip(wells, shared, strict=True):
        rows.setdefault(well[0], set()).add(settings)
        columns.setdefault(int(well[1:]), set()).add(settings)
    return rows, columns


@given(st.integers(1, 8), st.integers(1, 12), st.integers(0, 2), st.data())
def test_shared_values_get_whole_lines_wherever_they_fit(height, width, names, data):
    settings = st.tuples(*[st.sampled_from([80.0, 20.0, 50.0])] * names)
    count = data.draw(st.integers(1, height * width))
    shared = data.draw(st.lists(settings, min_size=count, max_size=count))
    wells, mixed = lay_out(Plate(height, width), shared)

    rows, columns = lines(wells, shared)
    assert len(set(wells)) == count
    assert set(rows) <= set("ABCDEFGH"[:height])
    assert set(columns) <= set(range(1, width + 1))
    sizes = [shared.count(each) for each in set(shared)]
    fits = any(
        sum(-(-size // length) for size in sizes) <= room
        for length, room in ((width, height), (height, width))
    )
    pure = any(all(len(held) == 1 for held in way.values()) for way in (rows, columns))
    assert fits == pure == (not mixed)


def test_the_direction_is_the_one_that_fits():
    def layout(cold, hot):
        shared = [(80.0,)] * hot + [(20.0,)] * cold
        wells, mixed = lay_out(Plate(8, 12), shared)
        return wells[hot], wells[0], wells[-1], mixed

    assert layout(60, 36) == ("A1", "F1", "E12", [])
    assert layout(56, 40) == ("A1", "A8", "H7", [])
    assert layout(50, 46) == ("A1", "E3", "E2", ["row E"])
