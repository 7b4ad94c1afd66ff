"""One agent's file, within the bound: its own knowledge, its reports', and the frame round them."""

from collections.abc import Sequence

from msgspec import Struct

from tesserae_core.distill import files, frame, rollup, tuning
from tesserae_core.distill.arbitration import arbitrate
from tesserae_core.distill.frame import Line
from tesserae_core.distill.minting import Entry, Mint, refs
from tesserae_core.distill.model import Distilled, Kept, Making, Members, Note
from tesserae_core.distill.packing import Packer
from tesserae_core.distill.plan import Plan
from tesserae_core.distill.prior import Prior
from tesserae_core.limits import READ_CHARS
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import ROOT
from tesserae_core.words import clip

_LABEL_CHARS = 100


class Assembled(Struct):
    file: Distilled
    members: dict[str, Members]
    making: Making
    left_out: list[Line]


def assemble(plan: Plan, chart: Chart, reports: Sequence[Prior], inherited: list[Entry]) -> Assembled:
    key, label = plan.key, clip(chart.label(plan.key), _LABEL_CHARS)
    clocks = [one.file.distilled_through for one in reports if one.file]
    clocks += [one.node.distilled_through for one in inherited if isinstance(one.node, Note)]
    own_mint, mint = Mint(key, plan.clock), Mint(key, max([plan.clock, *clocks]) // 1000 * 1000)
    profile = frame.profile(plan, label, [chart.label(report) for report in chart.reports(key)])
    file = Distilled(key, label, chart.parent(key), mint.clock, profile, [], [])
    activity = [frame.activity(plan.sessions, own_mint)] if plan.sessions else []
    room = READ_CHARS - len(files.encode_distilled(file).decode()) - _size(activity)

    packer = Packer(plan.topics, own_mint, plan.fading, has_manager=file.parent != ROOT)
    pools = [inherited, *(report.knowledge() for report in reports)]
    spare = room - frame.BARE_INDEX_CHARS - files.length_of(key)
    if packer.demand + sum(map(_size, pools)) > spare:
        spare -= tuning.INDEX_CHARS
    entries, left_out = _fill(packer, pools, spare)
    if reports and (disputes := arbitrate(entries, mint, chart.label)):
        disputes = rollup.share([disputes], room // 8)[0]
        entries, left_out = _fill(packer, pools, spare - _size(disputes))
        taken = {entry.node.id for entry in entries}
        entries += [one for one in disputes if one.node.id not in taken]
    room -= _size(entries)
    entries = list({entry.node.id: entry for entry in [*entries, *activity]}.values())
    more_below = any(frame.leaves_out(one.file) for one in reports if one.file)
    entries.append(frame.index(left_out, entries, mint, room, more_below=more_below))

    notes = [entry.node for entry in entries if isinstance(entry.node, Note)]
    file.notes = sorted(notes, key=lambda note: not note.is_knowledge)
    file.findings = [entry.node for entry in entries if isinstance(entry.node, Kept)]
    members = {entry.node.id: entry.lists for entry in entries}
    making = plan.making(sorted(one.node.id for one in inherited if one.node.id in members))
    return Assembled(file, members, making, left_out)


def _fill(packer: Packer, pools: Sequence[list[Entry]], room: int) -> tuple[list[Entry], list[Line]]:
    carried: list[Entry] = []
    left: list[Entry] = []
    if any(pools):
        reserved = min(room, packer.demand, max(packer.standing_demand, round(room * tuning.OWN_SHARE)))
        pools, repeats = rollup.distinct(pools, packer.pack(reserved).entries)
        carried, left = rollup.share(pools, room - reserved)
        left += repeats
    own = packer.pack(room - _size(carried))
    entries = own.entries + carried
    lines = [Line(one.lead.id, one.lead.title, one.lead.at, refs(one.findings)) for one in own.demoted]
    if left:
        beneath = {ref.node_id for entry in entries for ref in entry.lists.members}
        for one in left:
            if members := [ref for ref in one.lists.members if ref.node_id not in beneath]:
                lines.append(Line(one.node.id, one.node.title, one.node.first_seen_at, members))
    return entries, lines


def _size(entries: Sequence[Entry]) -> int:
    return sum(files.size_of(entry.node) for entry in entries)
