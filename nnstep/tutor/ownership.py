"""Each sheet of a class with the variant that it is to be marked against."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from nnstep.catalog import bundled
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import Phrase, first_few, say
from nnstep.tutor import references
from nnstep.tutor.references import SCENARIO, HomeworkSet, is_version, place_of, set_around, set_of
from nnstep.tutor.sheets import Sheet


def with_variants(sheets: Sequence[Sheet], scenario: Path | None, *, alone: bool = False) -> list[Sheet]:
    """The sheets, each with its `variant` or with the reason why it has none. `scenario` is the command's.

    Where that is a variant, it is taken for the student's own only if the command names their sheet `alone`.
    """
    versions = cache(partial(references.sets_of_versions, scenario))
    named = [_as_named(sheet, scenario, partial(versions, sheet.path.parent)) for sheet in sheets]
    sets, around = cache(HomeworkSet), cache(lambda folder: set_around(folder / SCENARIO))
    command_set = scenario and set_of(scenario)
    in_use = Counter(set_of(sheet.variant) for sheet in named if sheet.variant and not sheet.row)
    usual = command_set or next((folder for folder, _ in in_use.most_common() if folder), None)
    dealt = []
    for sheet, as_named in zip(sheets, named, strict=True):
        folder = None if sheet.names_variants or sheet.faults else around(sheet.path.parent) or usual
        own = folder and _own(sheet, sets(folder))
        dealt.append(_as_owned(sheet, own) if own else as_named)
    in_versions = any(is_version(each.variant) for each in dealt if each.variant)
    if not (alone and command_set) and (in_versions or any(versions(each.path.parent) for each in dealt)):
        is_placed = (each.variant or each.faults or _is_of_the_original(each) for each in dealt)
        dealt = [each if placed else each.refused(_no_version()) for each, placed in zip(dealt, is_placed, strict=True)]
    elif not alone and (command_set or any(sheet.variant and not sheet.names_variants for sheet in dealt)):
        dealt = [each if each.variant or each.faults or each.names_variants else unplaced(each) for each in dealt]
    dealt = _with_shared_noted(dealt, sets(usual)) if usual else dealt
    # A second file with the same number and name is a second submission.
    return [
        each if each.who or not each.number else replace(each, who="".join(each.name.casefold().split()))
        for each in dealt
    ]


def _is_of_the_original(sheet: Sheet) -> bool:
    return sheet.scenario.lower() in (references.ORIGINAL, "原卷")


def _own(sheet: Sheet, homework: HomeworkSet) -> Path | None:
    """By what the lecturer gave a sheet, its folder and its file; by its own words; or by a name among other words."""
    if sheet.row:
        return homework.variant_of([sheet.name])
    path, students = sheet.path.resolve(), homework.folder / "students"
    folders = [path.parent.name] if path.parent != homework.folder else []
    folders = [*path.relative_to(students).parts[:-1]] if path.is_relative_to(students) else folders
    if (version := homework.variants.get(next(iter(folders), ""))) and is_version(version):
        return version
    within = map(homework.variant_within, (path.stem, *folders))
    return homework.variant_of([*folders, path.name.partition(".")[0], sheet.name]) or next(filter(None, within), None)


def _as_named(sheet: Sheet, scenario: Path | None, versions: Callable[[], Sequence[Path]]) -> Sheet:
    """With the variant that it names. A lecturer's table may name any scenario; a student's file, only a variant."""
    if not (written := sheet.scenario) or sheet.faults or _is_of_the_original(sheet):
        return sheet
    path = sheet.path.parent / place_of(written).replace("\\", "/")
    path = path / SCENARIO if path.is_dir() else path
    try:
        if version := references.version_called(written, versions):
            return replace(sheet, variant=version, scenario=f"keys/{version.parent.name}/{SCENARIO}")
        if place_of(written) != written and not references.is_unchanged(path, written):
            path = references.referred_to(written, sheet.path.parent, [scenario] if scenario else [])
    except Problem as problem:
        return sheet.refused(problem)
    if sheet.row:
        return replace(sheet, variant=path if path.exists() else bundled().get(written, path))
    if place_of(written) != written or set_of(path):
        return replace(sheet, variant=path)
    is_the_commands = scenario and scenario.resolve() in (path.resolve(), bundled().get(written))
    return sheet if is_the_commands else replace(sheet, remarks=[_not_followed(written)])


def _as_owned(sheet: Sheet, own: Path) -> Sheet:
    """With the student's own variant, whatever it names."""
    place = Path(place_of(sheet.scenario).replace("\\", "/"))
    names_its_own = own.parent.name in place.parts
    if names_its_own and not references.is_unchanged(own, sheet.scenario):
        return sheet.refused(references.has_changed(sheet.scenario))
    remarks = [_not_followed(sheet.scenario)] if sheet.scenario and not names_its_own else []
    reference = f"keys/{own.parent.name}/{SCENARIO}"
    if is_version(own):
        return replace(sheet, variant=own, scenario=reference, remarks=remarks)
    path = sheet.path.resolve()
    is_named_by_file = sheet.name in (sheet.path.as_posix(), path.parent.name) or path.name.startswith(sheet.name)
    if not sheet.row and own.parent.name in path.parts and is_named_by_file:
        sheet = replace(sheet, name=own.parent.name)
    return replace(sheet, variant=own, scenario=reference, who=reference, remarks=remarks)


def _not_followed(written: str) -> Phrase:
    return say(
        "The sheet names {name}, which is not this student's exercise. It is marked against their own.",
        "答题纸上写的题目是 {name}，但这不是该生的题目，现按其本人的题目批改。",
        name=quoted(place_of(written)),
    )


def _no_version() -> Problem:
    cause = say("This sheet does not say which version it answers.", "这份答案没有写明卷别。")
    return Problem(
        Fault(
            cause,
            say(
                "Add its letter as `version`, on a line or in a column; or `original`, for the paper's own numbers.",
                "请加上一行或一列 `卷别`，写明 A、B 等字母；按试卷文件本身的数据作答的写“原卷”。",
            ),
        )
    )


def unplaced(sheet: Sheet) -> Sheet:
    cause = say(
        "This sheet does not name exactly one student of the set, so its variant is not known.",
        "无法确定这份答案属于哪一名学生，因此不知道它对应哪一份题目。",
    )
    remedy = say(
        "Name it as the student's folder under `keys` is named, or put it in theirs under `students`.",
        "请按 `keys` 下该生文件夹的名称给它命名，或把它放进 `students` 下该生的文件夹。",
    )
    if sheet.row:
        remedy = say(
            "Write the student's number or name in this row as their folder under `keys` has it.",
            "请按 `keys` 下该生文件夹的名称，改正这一行的学号或姓名。",
        )
    return sheet.refused(Problem(Fault(cause, remedy)))


def _with_shared_noted(sheets: Sequence[Sheet], homework: HomeworkSet) -> list[Sheet]:
    """Where each student had a variant of their own, two who are known only by their lines should not name one."""
    sharers: dict[Path, list[Sheet]] = {}
    for sheet in sheets if len(sheets) <= len(homework.variants) else ():
        if sheet.variant and not sheet.row and not is_version(sheet.variant):
            sharers.setdefault(sheet.variant.resolve(), []).append(sheet)

    def noted(sheet: Sheet) -> Sheet:
        others = (
            [each.name for each in sharers.get(sheet.variant.resolve(), ()) if each is not sheet]
            if sheet.variant
            else []
        )
        note = say(
            "The same variant was handed in by {names}.", "{names} 交的是同一份题目。", names=first_few(others, 5)
        )
        return replace(sheet, remarks=[*sheet.remarks, note]) if others and not sheet.who else sheet

    return list(map(noted, sheets))
