/*
 * Which home a command belongs to. A shared server is found through a link of root's, since cron,
 * ssh, sudo and portals pass no QFERRY_HOME on. The link outlasts the server, so that a command
 * fails while that is down, and never starts another engine in its place.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MACHINES_LINK[] = "/etc/qferry-home", USUAL_SHARED_HOME[] = "/var/lib/qferry";

/* The kernel's fixed number for the namespace that holds the machine's own host name. */
static const ino_t FIRST_UTS_NAMESPACE = 0xEFFFFFFE;

enum { LONGEST_SETTINGS = 1 << 16 };

const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static char *host_name(void) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    return text("%s", host);
}

/* NULL with errno set if it cannot be read. */
static char *contents_of(const char *path) {
    size_t size;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return NULL;
    char *contents = read_up_to(fd, LONGEST_SETTINGS, &size);
    close(fd);
    return contents;
}

static ino_t namespace_number(const char *kind) {
    struct stat facts;
    return stat(text("/proc/self/ns/%s", kind), &facts) == 0 ? facts.st_ino : 0;
}

/* True on a machine or in a container; false in a sandbox that borrows another host's /etc. */
static bool owns_etc(void) {
    if (namespace_number("uts") == FIRST_UTS_NAMESPACE) return true;
    char *written = contents_of("/etc/hostname"), *host = host_name();
    size_t length = strcspn(host, ".");
    return written && strcspn(written, ".\r\n") == length && strncmp(written, host, length) == 0;
}

/* Sandboxes may share /run too, but each has a network of its own. */
static char *sandboxes_link(void) {
    return text("/run/qferry-home.%llu", (unsigned long long)namespace_number("net"));
}

/* NULL unless root made the link. */
static char *target_of(const char *link) {
    struct stat facts;
    char target[PATH_MAX] = "";
    if (lstat(link, &facts) < 0 || facts.st_uid != 0 || readlink(link, target, sizeof target - 1) < 0) return NULL;
    return *target == '/' ? text("%s", target) : NULL;
}

/* The length of the longest mount point in `table` that `path` is on. */
static size_t deepest_mount(const char *table, const char *path) {
    size_t deepest = 1;
    FILE *mounts = setmntent(table, "re");
    for (struct mntent *entry; mounts && (entry = getmntent(mounts));) {
        size_t length = strlen(entry->mnt_dir);
        while (length > 1 && entry->mnt_dir[length - 1] == '/') length--;
        if (length > deepest && strncmp(path, entry->mnt_dir, length) == 0 && strchr("/", path[length])) deepest = length;
    }
    if (mounts) endmntent(mounts);
    return deepest;
}

/* A home that has been removed, or made personal, is not. One that cannot be looked into still is. */
static bool is_shared(const char *home) {
    struct stat facts;
    if (!home || (stat(home, &facts) == 0 && facts.st_uid != 0)) return false;
    char *settings = contents_of(text("%s/settings", home));
    if (settings) return strstr(text("\n%s", settings), "\nshared=true") != NULL;
    if (errno != ENOENT && errno != ENOTDIR) return true;
    size_t wanted = deepest_mount("/etc/fstab", home);
    if (wanted > deepest_mount("/proc/self/mounts", home))
        die("the shared server's home, %s, is on %.*s, which is not mounted", home, (int)wanted, home);
    return false;
}

/* Until its server is restarted, a home from before the links has none, and settings for root only. */
static bool predates_links(const char *home) {
    struct stat facts;
    return stat(text("%s/settings", home), &facts) == 0 && !(facts.st_mode & S_IROTH);
}

static char *shared_home(void) {
    char *home = owns_etc() ? NULL : target_of(sandboxes_link());
    if (is_shared(home)) return home;
    home = target_of(MACHINES_LINK);
    if (is_shared(home)) return home;
    return predates_links(USUAL_SHARED_HOME) && is_shared(USUAL_SHARED_HOME) ? text("%s", USUAL_SHARED_HOME) : NULL;
}

/* One for each host, since login nodes often share their home directories. */
char *personal_home(void) {
    if (variable("XDG_STATE_HOME")) return text("%s/qferry/%s", variable("XDG_STATE_HOME"), host_name());
    struct passwd *account = variable("HOME") ? NULL : getpwuid(geteuid());
    if (!variable("HOME") && !account) die("neither QFERRY_HOME nor HOME is set");
    return text("%s/.local/state/qferry/%s", account ? account->pw_dir : variable("HOME"), host_name());
}

char *home_directory(bool to_share) {
    const char *named = variable("QFERRY_HOME");
    if (named && *named == '/') return text("%s", named);
    if (named) {
        char *here = getcwd(NULL, 0);
        if (!here) die("QFERRY_HOME is a relative path, and the current directory is gone");
        return text("%s/%s", here, named);
    }
    char *shared = shared_home();
    if (shared) return shared;
    /* Other accounts can seldom enter root's own. */
    return to_share && !is_shared(personal_home()) ? text("%s", USUAL_SHARED_HOME) : personal_home();
}

static bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void link_shared_home(const char *home) {
    const char *link = owns_etc() ? MACHINES_LINK : sandboxes_link(), *before = target_of(link);
    if (before && strcmp(before, home) == 0) return;
    /* A trial beside the site's server must not take its users away. */
    if (before && !is_same_file(before, home) && connect_in(before, "socket") >= 0 && is_shared(before))
        die("commands with no QFERRY_HOME still go to the shared server that is running in %s", before);
    char *draft = text("%s.new", link);
    unlink(draft);
    if (symlink(home, draft) < 0 || rename(draft, link) < 0)
        die("cannot make %s a link to %s: %m; until it is one, commands with no QFERRY_HOME do not find this server", link, home);
}
