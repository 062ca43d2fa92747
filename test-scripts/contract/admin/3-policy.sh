# shellcheck shell=bash disable=SC2154  # checks.sh sets $said.
# Slurm is the one policy: the old commands change it, and show nothing else. policy/run has more.

# takes USER OPTION...: whether sbatch would.
takes() {
    local id
    if id=$(as "$1" sbatch --parsable --hold "${@:2}" --wrap true 2>/dev/null); then scancel "$id" && echo yes; else echo no; fi
}

test_a_managers_changes_outlast_a_reconfigure() {
    only_on_slurm
    qmgr -c 'set queue long acl_users += user2, resources_max.walltime = 47:00:00'
    qmgr -c 'unset queue long resources_default.walltime'
    qmgr -c 'set node n02 properties += fast'
    scontrol reconfigure
    is 'yes no' "$(takes user2 -p long -t 47:00:00 -C fast) $(takes user2 -p long -t 47:01:00)"
    has 'acl_users = user1,root,user2' "$(qstat -Qf long)"
    has 'properties = ib,fast' "$(pbsnodes n02)"
    lacks fast "$(pbsnodes n01)"
    qmgr -c 'set node n02 properties -= fast'
    qmgr -c 'set queue long acl_users -= user2, resources_max.walltime = 48:00:00, resources_default.walltime = 24:00:00'
    is no "$(takes user2 -p long)"
}

test_a_limit_is_in_force_or_refused() {
    only_on_slurm
    scontrol update PartitionName=night State=DOWN
    qmgr -c 'set queue debug max_running = 1'
    has 'limit_queue_debug_jobs Total=1' "$(scontrol --oneliner show licenses)"
    has 'max_running = 1' "$(qstat -Qf debug)"
    # That took a reconfigure, which must not cost what scontrol had set.
    has 'started = False' "$(qstat -Qf night)"
    scontrol update PartitionName=night State=UP
    qmgr -c 'unset queue debug max_running'
    exits 2 qmgr -c 'set queue debug max_user_run = 1'
    has AccountingStorageEnforce "$said"
    exits 2 qmgr -c 'set queue debug resources_max.cput = 60'
    has 'Slurm has no place for resources_max.cput' "$said"
    said=$(qstat -Qf debug)
    lacks max_run "${said/user_/}"
    lacks cput "$said"
}

test_a_change_that_slurm_refuses_is_undone() {
    only_on_slurm
    mkdir refusing
    # shellcheck disable=SC2016  # The stand-in expands them.
    printf '#!/bin/bash\n[[ $* != *MaxTime=00:07* ]] || { echo no thanks >&2; exit 1; }\nexec %q "$@"\n' \
        "$(command -v scontrol)" >refusing/scontrol
    chmod 755 refusing/scontrol
    PATH=$PWD/refusing:$PATH exits 2 \
        qmgr -c 'set queue debug acl_user_enable = True, acl_users = user1, resources_max.walltime = 420'
    has 'no thanks). Nothing is changed.' "$said"
    has 'on the line PartitionName=debug, set' "$said"
    has 'site.queues["debug"].users = { "user1" }' "$said"
    scontrol reconfigure
    is yes "$(takes user2 -p debug -t 10)"
    lacks acl_user "$(qstat -Qf debug)"
}

test_a_node_is_made_where_slurm_can_take_one() {
    only_on_slurm
    if [[ $(sinfo --version) == *' 22.05'* ]]; then
        exits 2 qmgr -c 'create node head np = 2, properties = new'
        has 'NodeName=head, set CPUs=2 Features=new' "$said"
        exits 1 pbsnodes head
    else
        qmgr -c 'create node head np = 2, properties = new'
        has 'CPUTot=2' "$(scontrol show node head)"
        has 'properties = new' "$(pbsnodes head)"
        qmgr -c 'delete node head'
        exits 1 scontrol show node head
    fi
}

test_an_operator_can_do_what_they_could() {
    # Needs root: the shared server acts for them.
    only_on slurm
    qmgr -c 'set server operators = user3@head, query_other_jobs = False'
    trap "qmgr -c 'unset server operators'; qmgr -c 'set server query_other_jobs = True'" EXIT
    id=$(submit -h gate)
    exits 2 as user2 qstop long
    exits 2 as user3 qmgr -c 'set queue long resources_max.walltime = 100'
    for command in 'qstop long' 'qstart long' "qdel $id"; do
        # shellcheck disable=SC2086  # It is a command and its argument.
        as user3 $command
    done
    ends "$id"
}

test_a_hand_written_slurm_keeps_the_old_routes_and_defaults() {
    # Needs root: it restarts the shared server.
    only_on slurm
    cp "$SLURM_CONF" converted.conf
    trap 'cp converted.conf "$SLURM_CONF"; scontrol reconfigure; qferry stop; qferry start' EXIT
    sed -i -E '/^JobSubmitPlugins|^PartitionName=batch/d; s/ DefaultTime=\S+//; s/MaxTime=\S+/MaxTime=30-0/' "$SLURM_CONF"
    scontrol reconfigure
    has 'hold only for the old commands' "$(qferry status 2>&1)"
    routed=$(submit -h -l walltime=2:00:00 gate) usual=$(submit -h gate) raised=$(submit -h -q debug -l walltime=2:00:00 gate)
    is 'long 2:00:00 short 20:00 debug 2:00:00' \
        "$(for id in "$routed" "$usual" "$raised"; do squeue -h -j "${id%.*}" -o '%P %l'; done | xargs)"
    qdel "$routed" "$usual" "$raised"
}

test_a_reservation_is_made_and_released() {
    only_on_slurm
    has "'maint.0' created" "$(setres -n maint -u user2 -d 1:00:00 n04)"
    has 'Users=user2' "$(scontrol show reservation maint.0)"
    has released "$(releaseres maint.0)"
    exits 1 setres -q long -d 1:00:00 n04
    has 'scontrol create ReservationName=long.0' "$said"
    lacks ReservationName "$(scontrol show reservation)"
}
