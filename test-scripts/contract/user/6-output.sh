# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# A job's output reaches its file whole, or the job says where it is.

test_output_is_spooled_beside_its_file() {
    mkdir logs
    id=$(pbs 'seq 400000; echo problem >&2; head -c 5000 /dev/zero >/dev/stderr; ./gate job' -o logs/out -e logs/err)
    started job
    is '' "$(ls logs)"
    becomes 400000 eval "qpeek $id | tail -n 1"
    is '' "$(grep -rlx 399999 ~/.qferry 2>/dev/null || true)"
    touch go
    ends "$id"
    seq 400000 | cmp - logs/out
    is 5008 "$(wc -c <logs/err)"
    is 'err out' "$(cd logs && shopt -s dotglob && echo *)"
}

test_kept_output_is_shown_while_the_job_runs() {
    id=$(pbs 'echo so far; echo problem >&2; ./gate job; echo rest' -k oe -N kept)
    started job
    becomes $'so far\nproblem' cat ~/"kept.o${id%.*}" ~/"kept.e${id%.*}"
    touch go
    ends "$id"
    is $'so far\nrest' "$(<~/"kept.o${id%.*}")"
}

test_output_outlives_its_folder() {
    mkdir again
    removed=$(pbs 'echo first; ./gate removed; rm -r again; mkdir again; echo second' -j oe -o again/out)
    made=$(pbs 'echo first; mkdir -p not/yet; echo second' -j oe -o not/yet/out)
    started removed
    touch go
    ends "$removed"; ends "$made"
    is 'first second first second' "$(cat again/out not/yet/out | xargs)"
    is '' "$(find . -name '.qferry*')"
}

test_a_file_that_is_there_keeps_its_links_and_mode() {
    echo old >real
    chmod 640 real
    ln -s real link
    ln real twin
    ends "$(pbs 'echo new' -j oe -o link)"
    is 'new 640 symbolic link' "$(<twin) $(stat -c %a real) $(stat -c %F link)"
}

test_the_last_lines_of_a_tee_arrive_and_a_daemon_holds_nothing_up() {
    id=$(pbs 'exec > >(sleep 0.1; tee copy); setsid ./gate daemon >&2 & echo last' -o out -e err)
    ends "$id"
    # The daemon may say that its sleep was killed, before it is itself.
    is 'last last' "$(grep -hvx Killed out copy err | xargs)"
}

test_undeliverable_output_is_kept_and_shown() {
    small=$(pbs 'echo precious' -j oe -o /nonexistent/out)
    large=$(lsf -o /nonexistent/out seq 400000)
    ends "$small"; ends "$large"
    is '0 precious' "$(attribute "$small" exit_status) $(<"$(kept_output "$small")")"
    seq 400000 | cmp - "$(kept_output "$large")"
}

test_why_says_where_output_is_kept() {
    # Needs root: only a whole server has qferry's own commands.
    id=$(lsf -o /nonexistent/out echo precious)
    ends "$id"
    is precious "$(<"$(kept_output "$id")")"
    has "$(kept_output "$id")" "$(qferry why "$id")"
}

test_the_first_byte_of_output_may_be_any() {
    id=$(pbs 'printf "\0a"; printf "\377" >&2' -o out -e err)
    ends "$id"
    is '00 61 ff' "$(cat out err | od -An -tx1 | xargs)"
}
