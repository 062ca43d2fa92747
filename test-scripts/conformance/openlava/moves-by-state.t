Which refusal comes first, when a job is another user's or in the wrong state.

  $ . "$TESTDIR/lib.sh"
  $ sub -H true; sub -H true; u1 bkill $J2; wait_end $J2; sub ./gate; wait_state RUN $J3
  Job <J2> is being terminated
  $ u2 bswitch nosuch $J1
  stderr: Job <J1>: User permission denied
  [255]
  $ u1 bswitch nosuch $J1
  stderr: nosuch: No such queue
  [255]
  $ u2 bswitch short $J2
  stderr: Job <J2>: User permission denied
  [255]
  $ u1 bswitch short $J2
  stderr: Job <J2>: Job has already finished
  [255]
  $ u2 btop $J2
  stderr: J2: User permission denied
  [255]
  $ u2 bpeek $J1
  stderr: Job <J1> : Not yet started.
  [255]
  $ u2 bpeek $J3
  stderr: Job <J3>: User permission denied
  [255]
  $ u1 brequeue -d $J2
  stderr: Job <J2> : Bad or invalid action specification
  [255]
  $ u1 brequeue -d $J3
  stderr: Job <J3> : Job has already started
  [255]
  $ u1 bmod -x $J1
  stderr: normal: Queue does not accept EXCLUSIVE jobs. Job not modified.
  [255]
  $ u1 btop $J1 0 | head -1
  stderr: 0: Position value must be a positive integer.
  $ u1 bbot $J1 99
  stderr: Job <J1> has been moved to position 99 from bottom.
  $ u1 bkill -m n01 -J nosuch
  stderr: Job <nosuch> is not found on host/group <n01>
  [255]

An unknown queue in a list is passed over.

  $ u1 bsub -H -q 'nosuch short' true
  Job <J4> is submitted to queue <short>.

An exclusive job has the slots that it asked for.

  $ sub -x -q whole -o x.out 'echo $LSB_HOSTS | wc -w'; out x.out
  1
