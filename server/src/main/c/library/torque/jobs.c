/* The functions that send a request: Libtorque.java answers them. */
#include "connection.h"

#include <stdlib.h>
#include <string.h>

/* attropl is laid out as attrl is, and clients pass either for the other. */
static struct reply send_list(int handle, const char *function, const char *first, const char *second, const void *list) {
    struct request request;
    request_begin(&request, function);
    request_add(&request, first);
    request_add(&request, second);
    for (struct attrl entry; list; list = entry.next) {
        memcpy(&entry, list, sizeof entry);
        request_add(&request, entry.name);
        request_add(&request, entry.resource);
        request_add(&request, entry.value);
        request_add_number(&request, entry.op);
    }
    return ask(handle, &request);
}

static int outcome(struct reply reply) {
    reply_free(&reply);
    return reply.code;
}

static int change(int handle, const char *function, const char *job, const char *how, const char *extension) {
    struct request request;
    request_begin(&request, function);
    request_add(&request, job);
    request_add(&request, how);
    request_add(&request, extension);
    return outcome(ask(handle, &request));
}

static void *checked(int handle, void *made) {
    if (!made) note_error(handle, PBSE_MEM_MALLOC, "out of memory");
    return made;
}

char *pbs_submit(int handle, struct attropl *attributes, char *script, char *queue, char *extension) {
    (void)extension;
    struct reply reply = send_list(handle, "submit", script, queue, attributes);
    char *id = reply.code == 0 && reply.count == 1 ? checked(handle, strdup(reply.results[0])) : NULL;
    reply_free(&reply);
    return id;
}

int pbs_alterjob(int handle, char *job, struct attrl *attributes, char *extension) {
    return outcome(send_list(handle, "alterjob", job, extension, attributes));
}

int pbs_alterjob_async(int handle, char *job, struct attrl *attributes, char *extension) {
    return pbs_alterjob(handle, job, attributes, extension);
}

int pbs_deljob(int handle, char *job, char *extension) { return outcome(send_list(handle, "deljob", job, extension, NULL)); }

int pbs_holdjob(int handle, char *job, char *holds, char *extension) { return change(handle, "holdjob", job, holds, extension); }

int pbs_rlsjob(int handle, char *job, char *holds, char *extension) { return change(handle, "rlsjob", job, holds, extension); }

int pbs_sigjob(int handle, char *job, char *signal_name, char *extension) {
    return change(handle, "sigjob", job, signal_name, extension);
}

int pbs_sigjobasync(int handle, char *job, char *signal_name, char *extension) {
    return pbs_sigjob(handle, job, signal_name, extension);
}

/* Each part is a block of its own, as clients that take lists apart expect. False if memory has run out. */
static bool read_attributes(char **fields, size_t count, struct attrl **next) {
    for (; count > 0; count--, fields += 3, next = &(*next)->next) {
        if (!(*next = calloc(1, sizeof **next))) return false;
        (*next)->name = strdup(fields[0]);
        (*next)->resource = *fields[1] ? strdup(fields[1]) : NULL;
        (*next)->value = strdup(fields[2]);
        if (!(*next)->name || !(*next)->value || (*fields[1] && !(*next)->resource)) return false;
    }
    return true;
}

static struct batch_status *statuses(int handle, struct reply reply) {
    struct batch_status *list = NULL, **next = &list;
    bool is_whole = true;
    for (size_t at = 0, count; reply.code == 0 && is_whole && at + 2 <= reply.count; at += 2 + 3 * count) {
        count = strtoul(reply.results[at + 1], NULL, 10);
        is_whole = count <= (reply.count - at - 2) / 3 && (*next = calloc(1, sizeof **next)) &&
                   ((*next)->name = strdup(reply.results[at])) && read_attributes(reply.results + at + 2, count, &(*next)->attribs);
        if (is_whole) next = &(*next)->next;
    }
    reply_free(&reply);
    if (is_whole) return list;
    pbs_statfree(list);
    return checked(handle, NULL);
}

struct batch_status *pbs_statjob(int handle, char *job_or_queue, struct attrl *wanted, char *extension) {
    return statuses(handle, send_list(handle, "statjob", job_or_queue, extension, wanted));
}

struct batch_status *pbs_statnode(int handle, char *node, struct attrl *wanted, char *extension) {
    return statuses(handle, send_list(handle, "statnode", node, extension, wanted));
}

struct batch_status *pbs_statque(int handle, char *queue, struct attrl *wanted, char *extension) {
    return statuses(handle, send_list(handle, "statque", queue, extension, wanted));
}

struct batch_status *pbs_statserver(int handle, struct attrl *wanted, char *extension) {
    return statuses(handle, send_list(handle, "statserver", NULL, extension, wanted));
}

struct batch_status *pbs_selstat(int handle, struct attropl *tests, char *extension) {
    return statuses(handle, send_list(handle, "selstat", NULL, extension, tests));
}

void pbs_statfree(struct batch_status *list) {
    for (struct batch_status *rest; list; list = rest) {
        for (struct attrl *entry = list->attribs, *others; entry; entry = others) {
            others = entry->next;
            free(entry->name);
            free(entry->resource);
            free(entry->value);
            free(entry);
        }
        rest = list->next;
        free(list->name);
        free(list->text);
        free(list);
    }
}

char **pbs_selectjob(int handle, struct attropl *tests, char *extension) {
    /* The results are each job's id, and a 0 for its count of attributes. */
    struct reply reply = send_list(handle, "selectjob", NULL, extension, tests);
    size_t count = reply.count / 2, size = (count + 1) * sizeof(char *);
    for (size_t n = 0; n < count; n++) size += strlen(reply.results[2 * n]) + 1;
    char **ids = reply.code == 0 ? checked(handle, calloc(size, 1)) : NULL;
    char *text = ids ? (char *)(ids + count + 1) : NULL;
    for (size_t n = 0; ids && n < count; n++) text = stpcpy(ids[n] = text, reply.results[2 * n]) + 1;
    reply_free(&reply);
    return ids;
}
