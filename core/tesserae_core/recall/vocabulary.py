"""Words that people use for the same thing in software, so that a question need not guess the wording."""

from functools import cache

from tesserae_core.words import terms

_GROUPS = """
add create introduce new
remove delete drop erase rid eliminate
change modify edit alter update
rename move relocate
fix repair resolve solve workaround
bug defect issue problem flaw
fail failure error broken break broke
crash panic exception traceback segfault
hang stuck block deadlock freeze stall forever
timeout deadline expire
slow latency lag performance perf speed fast overhead bottleneck
optimize optimise speedup performance efficient
memory allocation alloc heap gc garbage leak oom
concurrent concurrency race parallel thread goroutine mutex
flaky intermittent nondeterministic
cause reason root
decide decision chose choose chosen pick
test spec suite pytest jest vitest
mock stub fake
coverage cov uncovered untested
lint linter eslint ruff golangci clippy flake8 vet static
format formatter fmt prettier gofmt
typing typecheck mypy pyright tsc
build built compile
run ran execute invoke launch spawn
stop abort cancel kill terminate interrupt
start begin init initialize bootstrap startup
install setup enable
uninstall disable
deploy release publish ship
upgrade bump migrate
ci pipeline workflow
pr mr
repo repository
review feedback comment
reply respond answer response
revert undo rollback restore rewind
doc docs documentation readme
config configuration setting option preference
flag option switch
argument arg parameter param
env environment
dir directory folder
dependency dep library lib package module
function func method helper
field property attribute
id identifier uuid
db database sql sqlite postgres
table schema migration
auth authentication login credential token password
permission authorization access forbidden
secret credential password
secure security safe vulnerability injection malicious attack unsafe
valid validate validation verify check
invalid malformed corrupt bad garbage
missing absent lack undefined
nil null none empty
stale outdated old obsolete
deprecated legacy compat compatibility
duplicate twice double dedupe redundant repeated
unused dead redundant unnecessary
save store persist write wrote written
load read parse
backup copy
overwrite clobber replace
fetch download pull clone
push upload send sent
limit cap max maximum threshold
large big huge size oversized
small tiny minimal
split chunk batch
total sum aggregate accumulate
statistics stats metrics analytics telemetry
log logging trace debug
show display render print
hide hidden ignore exclude skip
find found search lookup detect discover
request call rpc
endpoint route url api
server backend host remote
ui frontend browser page
cli command terminal
binary executable bin
script shell bash
mac macos darwin
retry backoff
refactor cleanup tidy simplify restructure
previous earlier prior existing
latest newest recent
prevent avoid guard
need require must necessary
support allow accept
title name label
sort order
downside drawback tradeoff risk
convention style rule guideline
container docker image
kubernetes k8s kubectl
js javascript
ts typescript
py python
regex regexp pattern
async asynchronous await
"""


@cache
def _related() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for line in _GROUPS.splitlines():
        group = frozenset(terms(line))
        for term in group:
            found[term] = found.get(term, group) | group
    return found


def related(term: str) -> list[str]:
    """The term and those that may mean the same, or nothing where none is known."""
    return sorted(_related().get(term, ()))
