Commands that change a job, for jobs in each state, by their owner, another user and a manager.

  $ . "$TESTDIR/lib.sh"
  $ see() { attr "$1" job_state queue Hold_Types Resource_List.walltime | xargs; }
  $ sub Z -l nodes=3:ppn=4 wait.sh; wait_run $Z

qrls fails if there is no such hold. A manager's qrls -h s lifts a dependency.

  $ sub A -l nodes=2 ok.sh; t u1 qrls $A
  stderr: qrls: The requested state or substate can't be set from the job's current state (slot limit in effect). A.head
  [70]
  $ t u1 qrls $Z
  stderr: qrls: The requested state or substate can't be set from the job's current state (slot limit in effect). Z.head
  [70]
  $ sub B -W depend=afterok:$A ok.sh; t u1 qrls $B; see $B
  stderr: qrls: The requested state or substate can't be set from the job's current state (slot limit in effect). B.head
  job_state = H queue = short Hold_Types = s Resource_List.walltime = 00:10:00
  $ t qrls -h s $B; see $B
  job_state = Q queue = short Hold_Types = n Resource_List.walltime = 00:10:00
  $ sub C -W depend=afterok:$A ok.sh; t qalter -h n $C; see $C
  job_state = Q queue = short Hold_Types = n Resource_List.walltime = 00:10:00

qmove holds a job's old defaults against the new queue's minimums, and then gives it that queue's own.

  $ t u1 qmove long $A; see $A
  stderr: qmove: Job exceeds queue resource limits A.head
  job_state = Q queue = short Hold_Types = n Resource_List.walltime = 00:10:00
  $ t u1 qmove amd64 $A; see $A
  job_state = Q queue = amd64 Hold_Types = n Resource_List.walltime = 00:30:00
  $ sub D -q long -h ok.sh; t u1 qmove short $D; see $D
  job_state = H queue = short Hold_Types = u Resource_List.walltime = 00:10:00
  $ sub E -l walltime=5:00 -h ok.sh; t u1 qmove amd64 $E; see $E
  job_state = H queue = amd64 Hold_Types = u Resource_List.walltime = 00:05:00

A manager may give a running job more time than its queue allows.

  $ t qalter -l walltime=9:00:00 $Z; see $Z
  job_state = R queue = short Hold_Types = n Resource_List.walltime = 09:00:00

qrerun and qorder.

  $ t u1 qrerun $A
  $ t u1 qrerun $D
  stderr: qrerun: Request invalid for state of job MSG=job D.head is in a bad state D.head
  [170]
  $ t u1 qdel $E; wait_done $E; t u1 qrerun $E
  stderr: qrerun: Unauthorized Request  MSG=additional permissions required (ATR_DFLAG_MGWR | ATR_DFLAG_OPWR) E.head
  [159]
  $ t u2 qorder $B $C
  stderr: qorder: Unauthorized Request  MSG=operation not permitted 
  [159]
  $ t u1 qorder $Z $C
  stderr: qorder: Request invalid for state of job 
  [170]
  $ t u1 qorder $E $C
  stderr: qorder: Request invalid for state of job MSG=invalid state for job - COMPLETE 
  [170]

qstat -a shows one size. A priority does not change the order of a listing.

  $ for l in mem=500mb,vmem=2gb mem=500mb,pmem=200mb pmem=200mb pvmem=300mb; do sub M -h -l $l ok.sh; qstat -a $M | tail -1 | awk '{ print $8 }'; qdel $M; done
  2gb
  200mb
  200mb
  300mb
  $ sub F -h ok.sh; sub G -h -p 10 ok.sh; t u1 qalter -p -5 $D; t qselect -s H
  D.head
  F.head
  G.head

A file that one element is given gets no index.

  $ sub H -h -t 1-2 ok.sh; await qstat "$(el $H 2)"; t u1 qalter -o $WORK/own "$(el $H 2)"; attr "$(el $H 2)" Output_Path Error_Path; attr "$(el $H 1)" Output_Path
  Output_Path = head:$WORK/own
  Error_Path = head:$WORK/ok.sh.eH-2
  Output_Path = head:$WORK/ok.sh.oH-1
