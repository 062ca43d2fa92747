# shellcheck shell=bash
# Times are read and shown in the caller's zone, however TZ names it.

test_times_follow_the_callers_tz() {
    # Needs real Slurm: a replay moves the times that Slurm tells.
    day=$(date -d '+2 years' +%Y)-07-01
    for zone in JST-9 UTC+3 EST5EDT,M3.2.0,M11.1.0 '<+0330>-3:30' :/usr/share/zoneinfo/Asia/Tokyo :Asia/Tokyo ''; do
        second=$(TZ=$zone date -d "$day 12:00" +%s)
        id=$(TZ=$zone pbs true -V -a "${day//-/}1200")
        for shown in UTC "$zone"; do
            is "$(TZ=$shown date -d "@$second" '+%a %b %e %T %Y')" "$(TZ=$shown attribute "$id" Execution_Time)"
        done
        if on_slurm; then is "$second" "$(SLURM_TIME_FORMAT=%s squeue -h -j "${id%.*}" -O EligibleTime | xargs)"; fi
        qdel "$id"
    done
}
