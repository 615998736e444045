"""Which files of a group can go. Users delete these, so each is checked against the originals."""

from collections.abc import Iterator

from huemap_daemon.catalog.photos import Filter
from huemap_daemon.copies.groups import Group, Member
from huemap_daemon.workers import comparing
from huemap_daemon.workers.jobs import Job
from huemap_daemon.workers.pool import Pool

# A burst of frames that all look alike must not cost a comparison of each with each.
KEEPERS_TRIED = 3


def verdicts_on(
    group: Group, skip: int, wanted: Filter, keep_in: bytes | None, workers: Pool
) -> Iterator[tuple[Member, Member | None]]:
    """From number `skip` on, each file that might go, with its keeper if it can."""

    def may_keep(member: Member) -> bool:
        return member.photo.folder.startswith(keep_in or b"")

    def may_go(member: Member) -> bool:
        return (
            wanted.admits(member.photo) and not (keep_in and may_keep(member)) and _is_bare(member)
        )

    present = [member for member in group.members if member.photo.online]
    keepers = [member for member in present if may_keep(member) and not may_go(member)]
    candidates = list(filter(may_go, present))
    if skip and not keepers:
        # The first had nothing to go by, so it stayed. Of the others that were skipped, who knows.
        keepers = list(filter(may_keep, candidates[:1]))
    for member in candidates[skip:]:
        likely = [keeper for keeper in keepers if _could_replace(keeper, member)]
        likely.sort(key=lambda keeper: keeper.photo.fingerprint != member.photo.fingerprint)
        keeper = next((k for k in likely[:KEEPERS_TRIED] if _can_go(member, k, workers)), None)
        if keeper is None and may_keep(member):
            keepers.append(member)
        yield member, keeper


def _can_go(member: Member, keeper: Member, workers: Pool) -> bool:
    job: Job[tuple[bytes, bytes], bool]
    job = Job(comparing.can_go, list, [(member.photo.path, keeper.photo.path)])
    return workers.run(job)[0][1] is True


def _is_bare(member: Member) -> bool:
    """Nothing hangs on it: no link, and no other half of its shot."""
    return not (member.has_links or member.merits.has_raw or member.photo.partner)


def _could_replace(keeper: Member, member: Member) -> bool:
    if not member.merits.keywords <= keeper.merits.keywords:
        return False
    same = keeper.photo.fingerprint == member.photo.fingerprint
    return same or "edited" not in (keeper.kind, member.kind)
