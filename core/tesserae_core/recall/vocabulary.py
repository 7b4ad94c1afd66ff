"""Words that people use for the same thing in software, so that a question need not guess the wording."""

from functools import cache

from tesserae_core.words import terms

_GROUPS = """
abort cancel interrupt
absent missing lacking
accept allow permit
add append insert
admin administrator superuser
alias nickname shorthand
analytics telemetry
app application
argument arg parameter param
array list slice vector
ask prompt confirm
assert assertion expect
async asynchronous concurrent parallel
attribute attr property field
auth authentication authenticate login signin
authorization permission privilege
automatic automatically auto
backend server
background daemon detached
backup snapshot
begin start launch
benchmark bench
big large huge oversized
binary executable
blank empty
boolean bool
bug defect fault
build compile
cache memoize
call invoke invocation
capacity quota
cause reason
certificate cert
change modify modification edit alter
character char
check verify validate validation verification
checksum hash digest sha
child subprocess
choose pick select choice
ci pipeline workflow
clean cleanup prune tidy
collision collide clash conflict
color colour
column col
combine merge
command cmd
compare comparison diff
compatible compatibility compat
compress compression gzip zip
config configuration configure settings
connection conn socket
constant const
context ctx
convert conversion transform translate
copy clone
correct right accurate
corrupt corruption malformed garbled
cost price expensive
crash panic segfault
create creation generate
credential password secret
customize customise override
database db
deadline timeout
deadlock hang freeze stuck stall
decide decision chose
decode deserialize unmarshal parse
decrease reduce shrink lower
default fallback
delay latency lag
delete deletion remove removal erase drop wipe
dependency dep library lib package
deploy deployment rollout
deprecated obsolete legacy
destination dest dst target
detect detection discover recognize
developer dev
dictionary dict map hashmap
differ different mismatch diverge inconsistent
directory dir folder
disable deactivate
display show render
documentation docs doc readme
download fetch pull
duplicate dup dedupe deduplicate twice repeated
enable activate
encode serialize marshal
endpoint route
environment env
error err exception
escape quote sanitize
example sample
exclude skip ignore omit
execute exec run
exit quit terminate
expire expiry expiration ttl
extension ext suffix
fail failure broken break
fake mock stub
fast quick speed performance perf
filename basename
finish complete done
first initial earliest
fix repair resolve
flag option switch
flaky flake intermittent nondeterministic sporadic
forbid prohibit disallow ban
format formatter fmt
frontend ui
function func fn method
gc garbage
goroutine thread
grow increase raise bump
handler callback listener
hide hidden invisible conceal
identical same equal equivalent
identifier id uuid
image img picture
implementation impl
index idx
information info
initialize initialise init bootstrap
install installation setup
integer int
internationalization i18n localization locale
javascript js
keep retain preserve
kill sigkill sigterm
kubernetes k8s
last latest newest
length len size
limit cap maximum max ceiling
lint linter
location path
lock mutex
log logger
loop iterate iteration
lose loss lost vanish disappear
macos mac darwin osx
markdown md
memory ram heap oom
message msg
migrate migration
minimum min
move relocate rename
newline linebreak crlf
nil null none undefined
number num count
object obj
old stale outdated
order sort
original orig
output stdout print
overwrite clobber replace
pagination paginate paging
plugin addon
postgres postgresql psql
previous prev prior earlier
problem issue trouble
production prod
python py
query lookup search
race racy concurrency
reference ref
refresh reload
regex regexp pattern
reject refuse deny decline
release publish ship
repository repo
request req
require mandatory necessary
response resp reply
restore recover recovery
resume continue
retry reattempt backoff
revert undo rollback
save store persist write
security vulnerability insecure unsafe
send transmit upload push
separate split divide
shell bash zsh
signature signed gpg
slow sluggish bottleneck
small tiny
source src
specification spec
standard convention
statistics stats metrics
status state
stop halt shutdown
string str
symlink softlink
synchronize synchronise sync
temporary temp tmp scratch
terminal tty console
timestamp datetime date
timezone tz utc
tls ssl https
transaction tx txn
traceback stacktrace backtrace
truncate trim shorten
typescript ts
unicode utf8
unused dead unreachable
update upgrade
url uri link
utility util helper
variable var
wait sleep block
warn warning
whitespace indentation
workaround hack bypass
wrong incorrect invalid bad
yaml yml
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
