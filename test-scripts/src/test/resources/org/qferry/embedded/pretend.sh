# shellcheck shell=bash
# With no root, a change of account is only a change of $USER, which EmbeddedSite goes by. The
# cases' as_user and as call these three.

setpriv() {
    while [[ $1 == --* ]]; do shift; done
    "$@"
}
id() { if [[ $# == 2 && $1 == -g ]]; then echo 0; else command id "$@"; fi; }
getent() { echo "$2:x:0:0::$HOMES/$2:/bin/bash"; }
