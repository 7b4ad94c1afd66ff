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
sync synchronize mirror replicate
error warning message
silent quiet swallow suppress
notify warn alert inform tell
wrong incorrect mismatch inconsistent differ
correct right proper accurate
same identical equal match
lose lost loss discard wipe destroy
keep kept retain preserve maintain
clear reset purge prune clean
temp tmp temporary scratch transient
cache memoize reuse
count number length
grow increase raise exceed overflow
shrink reduce decrease lower minimize
truncate trim cut shorten strip
merge combine join squash consolidate unify
conflict collision clash overlap
separate isolate extract decouple
convert transform translate map
serialize marshal encode json
deserialize unmarshal decode parse
escape quote sanitize
encoding unicode utf charset
compress gzip zip zlib
hash sha checksum digest
encrypt tls ssl certificate
redact mask scrub sensitive
refuse reject deny forbid disallow
default fallback
override precedence priority
optional configurable customize
hardcode constant literal
expose export public
internal private unexported
interface api contract signature
implement implementation logic
design architecture approach strategy
alternative instead versus vs
plan proposal roadmap
todo pending remaining unfinished followup defer postpone later
done finish complete end
wait sleep delay poll
resume continue restart
trigger fire event hook callback
signal sigint sigterm ctrl
exit quit shutdown close
process subprocess child pid
background daemon detach
lock mutex flock
atomic transaction
idempotent repeat rerun
loop iterate recursion
queue buffer stream pipe
output stdout stderr print
input stdin prompt interactive tty
ask prompt confirm
network connection socket tcp offline
connect reach unreachable
proxy gateway
header metadata
body payload content
status code
throttle ratelimit quota 429
unauthorized 401 403 forbidden
path location filename
symlink link
relative absolute cwd
list enumerate ls
filter select
compare diff difference
measure benchmark bench profile pprof timing
cost expensive cheap
time timestamp date clock
duration elapsed seconds
timezone utc tz
version tag semver
changelog history
branch checkout worktree
stage unstaged uncommitted dirty untracked
gitignore ignore untracked
rebase squash amend
issue ticket tracker
author contributor maintainer owner
bot automated automatic auto
manual hand
integration e2e end2end
fixture testdata sample example
assert expect
snapshot golden
regression regress
reproduce repro
investigate diagnose debug troubleshoot inspect
type typed annotation
struct class object model
enum variant constant
string text
array slice list
map dict dictionary hashmap
bool boolean toggle
int integer numeric
variable var
pointer reference ref
import include require
generate codegen emit produce
template html jinja
css style stylesheet layout
color colour theme
image picture screenshot
click press tap
browser playwright selenium chromium
linux ubuntu unix
windows win32
platform os portable
npm pnpm yarn bun node
pip uv poetry venv virtualenv
make makefile task target
go golang
rust cargo crate
plugin extension addon
local locally machine laptop
production prod live
dev development
user customer people someone
complex complicated overengineered
simple easy straightforward
robust reliable resilient
fragile brittle hacky
important critical severe
partial incomplete halfway
multiple several many
single sole unique
first initial
last final
"""
_IRREGULAR = """
go went gone, make made, get got gotten, take took taken, give gave given, see saw seen, say said, tell told,
think thought, know knew known, come came, become became, begin began begun, bring brought, buy bought,
catch caught, draw drew drawn, drive drove driven, eat ate, fall fell, feel felt, fly flew, forget forgot,
freeze froze frozen, grow grew grown, hang hung, hear heard, hold held, lead led, leave left, mean meant,
meet met, pay paid, sell sold, speak spoke, spend spent, stand stood, teach taught, throw threw thrown,
understand understood, win won, write written, child children, person people, index indices,
alias aliases, status statuses, analysis analyses analyze
"""

LIGHT = frozenset(
    terms(
        """actually already anything ever everything exactly get give go going happen here kind know like look
        make many may mean mention might much often one please possible really recently someone something sort
        still thing think try type use using want way whether work worth yet"""
    )
)


@cache
def _related() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for line in (*_GROUPS.splitlines(), *_IRREGULAR.split(",")):
        group = frozenset(terms(line))
        for term in group:
            found[term] = found.get(term, group) | group
    return found


def related(term: str) -> list[str]:
    """The term and those that may mean the same, or nothing where none is known."""
    return sorted(_related().get(term, ()))
