#include "tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

struct process {
    pid_t id, parent, group, session;
    long long cpu_ticks, resident_pages;
};

static bool read_proc(pid_t id, const char *name, char *contents, size_t room) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", id, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t size = read(fd, contents, room - 1);
    close(fd);
    if (size <= 0) return false;
    contents[size] = '\0';
    return true;
}

static bool describe(pid_t id, struct process *process) {
    char stat[1024];
    if (id <= 0 || !read_proc(id, "stat", stat, sizeof stat)) return false;
    /* A program's name may hold anything, but the last bracket is the kernel's. */
    const char *fields = strrchr(stat, ')');
    long long user, system, children_user, children_system;
    if (!fields || sscanf(fields, ") %*c %d %d %d %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld"
                                  " %*s %*s %*s %*s %*s %*s %lld",
                          &process->parent, &process->group, &process->session, &user, &system,
                          &children_user, &children_system, &process->resident_pages) != 8)
        return false;
    process->id = id;
    process->cpu_ticks = user + system + children_user + children_system;
    return true;
}

/* Parents come before their children. The caller frees the list. */
static struct process *descendants(size_t *found) {
    struct process *all = NULL;
    size_t count = 0, room = 0;
    DIR *proc = opendir("/proc");
    for (struct dirent *entry; proc && (entry = readdir(proc));) {
        if (count == room) all = grow(all, (room = 2 * room + 256) * sizeof *all);
        count += describe(atoi(entry->d_name), &all[count]);
    }
    if (proc) closedir(proc);

    *found = 0;
    pid_t parent = getpid();
    for (size_t visited = 0;; parent = all[visited++].id) {
        for (size_t n = *found; n < count; n++) {
            if (all[n].parent != parent) continue;
            struct process child = all[n];
            all[n] = all[*found];
            all[(*found)++] = child;
        }
        if (visited == *found) return all;
    }
}

void signal_tree(int number) {
    size_t count;
    struct process *tree = descendants(&count);
    for (size_t n = 0; n < count; n++) {
        /* A process that keeps forking and exiting outruns any list, but not a signal to its group. */
        if (number == SIGKILL && tree[n].group > 1 && tree[n].session != getsid(0)) kill(-tree[n].group, SIGKILL);
        sigqueue(tree[n].id, number, (union sigval){0});
    }
    free(tree);
}

static bool has_variable(pid_t id, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/environ", id);
    FILE *entries = fopen(path, "re");
    char *entry = NULL;
    size_t room = 0, length = strlen(name);
    bool found = false;
    while (entries && !found && getdelim(&entry, &room, '\0', entries) > 0)
        found = strncmp(entry, name, length) == 0 && entry[length] == '=';
    if (entries) fclose(entries);
    free(entry);
    return found;
}

void signal_tree_with(const char *variable, int number) {
    size_t count;
    struct process *tree = descendants(&count);
    for (size_t n = 0; n < count; n++)
        if (has_variable(tree[n].id, variable)) kill(tree[n].id, number);
    free(tree);
}

/* Linux has not enforced this limit since 2.4, yet it is inherited and anyone can read it. */
void bear_mark(unsigned long long mark) {
    struct rlimit locks;
    if (getrlimit(RLIMIT_LOCKS, &locks) < 0 || locks.rlim_max != RLIM_INFINITY) return;
    locks.rlim_cur = (rlim_t)mark;
    setrlimit(RLIMIT_LOCKS, &locks);
}

static bool bears(pid_t id, unsigned long long mark) {
    static const char name[] = "Max file locks";
    char limits[4096];
    const char *line = id > 0 && read_proc(id, "limits", limits, sizeof limits) ? strstr(limits, name) : NULL;
    return line && strtoull(line + strlen(name), NULL, 10) == (rlim_t)mark;
}

bool kill_bearers(unsigned long long mark) {
    bool any = false;
    DIR *proc = opendir("/proc");
    for (struct dirent *entry; proc && (entry = readdir(proc));) {
        struct process bearer;
        pid_t id = atoi(entry->d_name);
        /* One that holds no memory has ended, and waits only for its parent. */
        if (bears(id, mark) && describe(id, &bearer) && kill(id, SIGKILL) == 0) any |= bearer.resident_pages > 0;
    }
    if (proc) closedir(proc);
    return any;
}

static long long proportional_kb(pid_t id, long long otherwise) {
    char rollup[2048];
    const char *line = read_proc(id, "smaps_rollup", rollup, sizeof rollup) ? strstr(rollup, "\nPss:") : NULL;
    return line ? atoll(line + strlen("\nPss:")) : otherwise;
}

struct usage measure_tree(long long limit_kb) {
    const long long page_kb = sysconf(_SC_PAGESIZE) / 1024, ticks_per_second = sysconf(_SC_CLK_TCK);
    struct usage usage = {0, 0};
    size_t count;
    struct process *tree = descendants(&count);
    for (size_t n = 0; n < count; n++) {
        usage.cpu_ms += tree[n].cpu_ticks * 1000 / ticks_per_second;
        usage.resident_kb += tree[n].resident_pages * page_kb;
    }
    if (limit_kb > 0 && usage.resident_kb > limit_kb) {
        usage.resident_kb = 0;
        for (size_t n = 0; n < count; n++)
            usage.resident_kb += proportional_kb(tree[n].id, tree[n].resident_pages * page_kb);
    }
    free(tree);
    return usage;
}
