bpeek leaves out a stream that goes to /dev/null.

  $ . "$TESTDIR/lib.sh"
  $ sub -o /dev/null -e err 'echo out; echo error >&2; echo up >up.1; ./gate'; wait_file up.1
  $ until_true eval "long $J1 | grep 'Execution CWD'"; until_true eval "u1 bpeek $J1 | grep error"
  $ u1 bpeek $J1 >peek; grep -v '^<<' peek | grep .; grep '^<<' peek
  error
  << output from stderr >>
  $ sub -o out -e /dev/null 'echo out; echo error >&2; echo up >up.2; ./gate'; wait_file up.2
  $ until_true eval "long $J2 | grep 'Execution CWD'"; until_true eval "u1 bpeek $J2 | grep -x out"
  $ u1 bpeek $J2 >peek; grep -v '^<<' peek; grep '^<<' peek
  out
  << output from stdout >>
  $ touch go; wait_end $J1; wait_end $J2; wait_file err; cat err; out out
  error
  out
