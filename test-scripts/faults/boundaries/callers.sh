# shellcheck shell=bash
# An account whose clients stall, flood or send garbage holds up nobody else.

ulimit -n "$(ulimit -Hn)"
qferry stop
QFERRY_JAVA_OPTIONS=-Xmx128m qferry start >/dev/null 2>&1
server=$(server_pid)
install -m 755 "${0%/*}/bad-client" .

is_served() {
    same "user1's job, while user2 $1" ok "$(as user1 timeout 50 bsub -I echo ok 2>/dev/null | tail -n 1)"
    same "the server, while user2 $1" "$server" "$(server_pid)"
}

# beside HOW COUNT: returns once the bad client is doing its worst.
beside() {
    rm -f ready enough
    as user2 ./bad-client "$QFERRY_HOME/socket" "$(<"${QFERRY_HOME%/*}/qferry/lib/build-id")" "$@" &
    await test -e ready
}

let_go() {
    touch enough
    wait $! || fail "the bad client failed"
}

beside silent 2100
is_served "says nothing on 2,100 connections"
has "user2's own next command" 'which is the most for one account' "$(as user2 qstat 2>&1)"
let_go
await as user2 qstat

as user2 bsub -H -J 'many[1-1000]' true >/dev/null
beside deaf 100
is_served "reads none of 100 long listings"
let_go

beside bulky 100
is_served "begins 100 calls of 8 MB"
let_go

log_size=$(stat -c %s "$QFERRY_HOME/server.log")
beside garbage 300
is_served "sends garbage"
let_go
same "the log's growth from garbage" "$log_size" "$(stat -c %s "$QFERRY_HOME/server.log")"

beside flood 40
is_served "floods from 40 connections"
let_go
await as user2 qstat

# A user's own server gets nobody else's environment.
install -d -o user2 user2s
# shellcheck disable=SC2016  # Perl expands it.
as user2 perl -MIO::Socket::UNIX -e 'umask 0; $s = IO::Socket::UNIX->new(Local => "user2s/socket", Listen => 1);
    print scalar readline $s->accept' >overheard &
await test -S user2s/socket
has "a command sent to another's socket" 'belongs to another account' "$(as user1 env QFERRY_HOME="$PWD/user2s" qstat 2>&1)"
wait $!
same "what that socket heard" '' "$(<overheard)"
