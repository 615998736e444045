"""Which files of a group can go. Users delete these, so each is checked against the originals."""

from collections.abc import Iterator

from huemap_daemon.catalog.photos import Filter
from huemap_daemon.copies.groups import Group, Member
from huemap_daemon.workers import comparing
from huemap_daemon.workers.jobs import Job
from huemap_daemon.workers.pool import Pool

# A burst of frames that all look alike must not cost a comparison of each with each.
KEEPERS_TRIED = 3


def extras_of(
    group: Group, wanted: Filter, keep_in: bytes | None, workers: Pool
) -> Iterator[tuple[Member, Member]]:
    """Each file that can go, with its keeper, which is never one that can go."""

    def may_keep(member: Member) -> bool:
        return member.photo.folder.startswith(keep_in or b"")

    def may_go(member: Member) -> bool:
        return (
            wanted.admits(member.photo) and not (keep_in and may_keep(member)) and _is_bare(member)
        )

    present = [member for member in group.members if member.photo.online]
    keepers = [member for member in present if may_keep(member) and not may_go(member)]
    for member in filter(may_go, present):
        likely = [keeper for keeper in keepers if _could_replace(keeper, member)]
        likely.sort(key=lambda keeper: keeper.photo.fingerprint != member.photo.fingerprint)
        for keeper in likely[:KEEPERS_TRIED]:
            job: Job[tuple[bytes, bytes], bool]
            job = Job(comparing.can_go, list, [(member.photo.path, keeper.photo.path)])
            if workers.run(job)[0][1] is True:
                yield member, keeper
                break
        else:
            keepers += [member] if may_keep(member) else []


def _is_bare(member: Member) -> bool:
    """Nothing hangs on it: no link, no sidecar with its edits, no other half of its shot."""
    merits = member.merits
    return not (member.has_links or merits.has_sidecar or merits.has_raw or member.photo.partner)


def _could_replace(keeper: Member, member: Member) -> bool:
    if not member.merits.keywords <= keeper.merits.keywords:
        return False
    same = keeper.photo.fingerprint == member.photo.fingerprint
    return same or "edited" not in (keeper.kind, member.kind)
