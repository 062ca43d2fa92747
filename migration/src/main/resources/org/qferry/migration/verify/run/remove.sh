# shellcheck shell=sh
# usage: HOME NAME
# Removes the folder of verify's jobs, and the record of the job that one of them submitted.
cd -- "$1" || exit
if [ -e ".$2/submitted" ]; then
    grep -lsZF -- "$2" .qferry/slurm/*/jobs/*.job | xargs -0 rm -f --
    # Those that were there before are listed.
    for folder in .qferry/slurm/*/jobs .qferry/slurm/* .qferry/slurm .qferry; do
        grep -qxF -- "$folder" ".$2/submitted" || rmdir -- "$folder"
    done
fi
rm -rf -- ".$2"
