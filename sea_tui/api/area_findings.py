"""The findings of one area, for a retest or an export."""

from sea_tui.console import say
from sea_tui.errors import BadInput
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run


def findings_in(run: AnyPath, wanted: int | str) -> list[str]:
    """Their ids. An area goes by its rank, id or name in `sea areas`."""
    from sea_tui.analysis import atlas
    from sea_tui.analysis.areas import area_record, find_areas

    with Run.open(run, read_only=True) as opened:
        state = opened.state
    found = find_areas(state, atlas.survey(state, say))
    for rank, each in enumerate(found, 1):
        area = area_record(state, each, rank, None)
        names = (str(area[key]).casefold() for key in ("rank", "id", "name") if area.get(key))
        if str(wanted).strip().casefold() in names:
            return list(area["question_ids"])
    raise BadInput(
        f"{opened.name} has no area {str(wanted)!r}; give the rank or name of one of the "
        f"{len(found):,} that `sea areas` lists"
    )
