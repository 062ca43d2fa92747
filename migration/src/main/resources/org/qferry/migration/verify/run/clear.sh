# shellcheck shell=sh
# usage: NAME SCANCEL SQUEUE COMMAND...
# Cancels the jobs of that name, and any that they submit meanwhile. Then runs the command.
end=$(($(date +%s) + 120))
until "$2" --name="$1" && left=$("$3" --all --noheader --name="$1") && [ -z "$left" ]; do
    [ "$(date +%s)" -lt "$end" ] || break
    sleep 0.5
done
shift 3
exec "$@"
