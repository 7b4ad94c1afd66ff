"""What the words of a statement say about its worth, found in one pass of set lookups."""

from functools import cache, lru_cache

CAUSE, REASON, CHOICE, FAULT, FIX, LIMIT, OPEN = (1 << bit for bit in range(7))
STATUS, PRAISE, CHAT, CHORE, SELF, POINTS, BOOKKEEPING, ENGLISH, DIARY = (1 << bit for bit in range(7, 16))

_PHRASES = {
    CAUSE: """root cause, caused by, culprit, turns out, turned out, issue is, problem is, bug is,
        thats why, is why, explains why, key finding, key insight, gotcha, the catch, fails because,
        failed because, happens because, fails when, due to, stems from, diagnosis, la cause, le problème,
        causa, el problema, ursache, причина, problem was, issue was, bug was, the cause, real problem,
        real issue, reason is, reason was, reason for""",
    REASON: """because, since, so, otherwise, to avoid, to prevent, avoids, prevents, means, therefore,
        hence, causes, causing, but, however, unlike, whereas, even though, although, unless, which would,
        why, parce, car, donc, mais, porque, pero, weil, deshalb, aber, потому, поэтому""",
    CHOICE: """instead, rather than, decided, decision, decisions, chose, chosen, opted, went with, go with,
        trade off, tradeoff, tradeoffs, deliberately, intentionally, intentional, on purpose, by design,
        recommend, recommendation, recommended, simpler, simplest, prefer, in favor, in favour, not worth,
        approach, rationale, verdict, conclusion, bottom line, short answer, the right, convention, plutôt,
        au lieu, décidé, choisi, en lugar, en vez, decidimos, statt, entschieden, вместо""",
    FAULT: """bug, bugs, fails, failing, failure, broke, broken, breaks, missing, panic, panics, crash,
        crashes, race, deadlock, hang, hangs, leak, leaks, silently, stale, wrong, incorrect, incorrectly,
        redundant, duplicate, duplicated, duplication, twice, fragile, flaky, risk, regression,
        vulnerability, injection, unsafe, loss, lost, overwritten, overwrites, mismatch, inconsistent, gap,
        rejects, rejected, timeout, ignored, ignores, deprecated, slow, bottleneck, critical, high, échoue,
        échouait, échoué, plante, plantait, erreur, falla, fehler, ошибка""",
    FIX: """fix, fixed, fixes, fixing, workaround, solution, resolved, no longer, previously, replaced,
        replaces, now, switched, corrigé, correction, solución, behoben, исправлено""",
    LIMIT: """only, never, always, must, cannot, cant, doesnt, does not, isnt, is not, wont, will not, not,
        no, without, by default, defaults to, requires, regardless, every, each, per, before, already,
        still""",
    OPEN: """follow up, followup, follow ups, not yet, yet to, still need, still needs, remaining work,
        remains to, still open, open question, open questions, open items, next steps, deferred to,
        postponed, left as, left for, for later, out of scope, known limitation, known issue, known issues,
        untested, not implemented, unresolved, future work, à faire, reste à, pendiente, noch offen""",
    STATUS: """tests pass, tests passed, tests passing, checks pass, all pass, all passing, are passing,
        now pass, now passes, green, builds clean, lint clean, lint passes, 0 issues, pushed, committed as,
        ahead of, working tree, up to date, ready to, ready for, successfully, complete, completed, done,
        pr created, pr is, draft pr, still running, in progress, waiting for, so far, insertions,
        lines removed, lines added, files changed, verification, test plan, test results, testing, i have,
        ive, uncommitted, passed, passes, at this point, the branch is, this branch, i found, i also,
        remaining items, checklist, commit message, this session, overall, verified, ran, updated, renamed,
        i added, i updated, are running, looks done, what changed, changes made, this pass, tracker,
        coverage now, author, is clean, landed, what i tested, i then, weve, added regression,
        regression coverage, added direct, still failing, plan mode, you can see, implemented, not verified,
        has been updated, have been updated, have been, now includes, looks accurate, pushed the, added the,
        adds coverage, direct coverage""",
    PRAISE: """gets right, got right, excellent, great, good, nice, solid, well, clean, cleanly,
        comprehensive, properly, correctly, proper, appropriate, approve, approved, lgtm, strengths,
        benefits, positive, perfect, best practices, no issues, none, low, maintainability, readability,
        production ready, improved, robust, works well, working well, done well, well designed, idiomatic,
        straightforward, acceptable, no actionable, no findings, no concerns, maintains, demonstrates,
        improvement, improvements, better, compliant, negligible, readable, respected, reasonable, achieves,
        sound, is correct, are correct, consistent with, follows existing, not blocking, isnt blocking,
        minor observation, minor observations, is fine, are fine, isnt wrong, fully functional, optimized,
        efficient""",
    CHAT: """would you, want me, should i, shall i, let me know, if you want, if youd like, do you want,
        say the word, happy to, feel free, youre right, absolutely, sorry, apologies, thanks, thank you,
        good question, good catch, your call, i see, i understand, understood, i agree, got it, noted,
        let me, ill, i will, voulez vous, veux tu, merci, gracias, danke""",
    SELF: """im, ive, i can, i also, i hadnt, i would, my own, the reviewer, the review, next step, i added,
        i then, i traced, i implemented, i made""",
    POINTS: """above, below, these are, this way, as follows, the following, both functions, option,
        the former, the latter, the plan, the report, the comment, mentioned, specification, deviation,
        the memo, the spec, the diff, this diff, plan used, plan omitted, see code""",
    BOOKKEEPING: """gets right, got right, does well, checklist, alignment, compliance, requirements,
        metrics, verification, what i, what changed, what looks, tests added, test results, test coverage,
        test plan, files changed, files modified, files to, no dead, no issues, scope, statistics,
        distribution, breakdown, key functions, directory structure, strengths, benefits, done well,
        works well, good, positive, self review, commits, phases, references, status""",
    DIARY: """is in and, validated against, next step, the next one, next open item, would pick,
        stopping point, stop point, place to stop, this pass, waiting on, waiting for, so far, uncommitted,
        unstaged, untracked, is checked out, latest commit, new commits, committed as, pr created,
        is merged, what landed, what i shipped, what i checked, before i start, i left, let us,
        remaining items, open items, remaining list, is in place, merge as is, ship as is, merge pr,
        ready for pr, ready to merge, block the merge, achieves its goal, no actionable, tests pass,
        is green, otherwise green, passes after, unrelated to my, self review, as requested, as specified,
        fail as expected, the right reason, now resolved, commit history, im validating, im sending,
        im taking, im checking, made progress, i should, want me, if youd, you can watch, all pass,
        plan would be, is now working, net result, well designed, well tested, architecturally sound,
        nothing to fix, reviewer was, been addressed, analysis shows, has been written, todo files,
        body covers, best practices, looks done, session log, commit progression, files reviewed,
        under review""",
    ENGLISH: """the, is, are, to, and, of, with, that, this, it, for, was, from, by, not, when, if, added,
        you, we, then, should, can, please, just, now""",
    CHORE: """files modified, files to modify, files changed, key files, critical files, files reviewed,
        file, files, location, line, lines, step, steps, task, import, imports, nit, nits, minor, optional,
        cosmetic, sources, references, example, examples, score, rating, structure, test, tests, located,
        directory, comment, comments, consider, documentation""",
}
"""In lower case, without apostrophes or hyphens."""

_PARTS = {
    CAUSE: ("원인", "문제는", "原因", "根因", "问题在于"),
    REASON: ("때문", "므로", "이유", "하지만", "ため", "ので", "因为", "所以"),
    CHOICE: ("대신", "결정", "선택", "기로 했", "代わり", "決定", "ことにし", "决定", "而不是"),
    FAULT: ("버그", "실패", "오류", "누락", "失敗", "バグ", "失败", "错误"),
    FIX: ("수정", "해결", "修正", "解決", "修复"),
    OPEN: ("남은", "추후", "아직", "未対応", "残り", "待办", "尚未"),
    STATUS: ("완료", "통과했", "完了", "已完成"),
    CHAT: ("까요", "겠습니다", "감사", "ましょうか", "让我"),
}
"""For scripts that attach endings or write no spaces."""

_GAPS = bytes(code if code > 127 or chr(code).isalnum() or code == 95 else 32 for code in range(256))


def plain_words(text: str) -> list[str]:
    """In lower case, without apostrophes or punctuation."""
    if not text.isascii():
        text = text.replace("’", "").replace("—", " ")
    # Bytes translate many times faster than text that is not all ASCII.
    return text.lower().encode(errors="replace").translate(_GAPS, b"'").decode().split()


def cues_in(text: str, words: list[str]) -> int:
    """The cues of a text whose `plain_words` are given, as bits."""
    keys, single, longer = _tables()
    found, line = 0, ""
    for word in keys.intersection(words):
        found |= single.get(word, 0)
        if word in longer:
            line = line or f" {' '.join(words)} "
            for phrase, cue in longer[word]:
                if phrase in line:
                    found |= cue
    if "TODO:" in text or "TODOs" in text:
        found |= OPEN
    if not found & ENGLISH and not text.isascii():
        found |= sum(cue for cue, parts in _PARTS.items() if any(part in text for part in parts))
    return found


@lru_cache(maxsize=1024)
def heading_cues(heading: str) -> int:
    return cues_in(heading, plain_words(heading))


@cache
def _tables() -> tuple[frozenset[str], dict[str, int], dict[str, list[tuple[str, int]]]]:
    single: dict[str, int] = {}
    longer: dict[str, list[tuple[str, int]]] = {}
    for cue, phrases in _PHRASES.items():
        for words in map(str.split, phrases.split(",")):
            if len(words) == 1:
                single[words[0]] = single.get(words[0], 0) | cue
            else:
                longer.setdefault(max(reversed(words), key=len), []).append((f" {' '.join(words)} ", cue))
    return frozenset(single) | frozenset(longer), single, longer
