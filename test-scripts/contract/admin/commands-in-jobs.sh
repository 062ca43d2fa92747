# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Needs root: it gives the package a Java of its own, as the portable ones have.

has_no_server() { ! pgrep -u user1 -f 'serve .*--for-job' >/dev/null; }

test_a_job_submits_from_a_node_and_leaves_no_server() {
    only_on_slurm
    java=$(readlink -f "$(command -v java)")
    cp -al "${java%/bin/*}" "$SITE/qferry/java" 2>/dev/null || { rm -rf "$SITE/qferry/java"; cp -a "${java%/bin/*}" "$SITE/qferry/java"; }
    trap 'rm -rf "$SITE/qferry/java"' EXIT
    # Java would not start within the first job's limit. The second has a job's server for its parent.
    printf 'qstat "$PBS_JOBID" >seen; qsub -d "$PWD" -j oe -o second.out second\n' >first
    printf 'bsub -K -o /dev/null touch third\n' >second
    id=$(submit -l pvmem=100mb -o first.out first)
    becomes 'C 0' attribute "$id" job_state exit_status
    has ' R ' "$(<seen)"
    becomes 'C 0' attribute "$(<first.out)" job_state exit_status
    test -e third
    eventually has_no_server
}
