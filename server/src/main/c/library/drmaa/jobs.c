/*
 * The session's jobs. Whoever waits for one asks about all that are unfinished, and keeps each end
 * that it hears of. So no end is lost to the server's forgetting while the host waits for another job.
 */
#include "library.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A waiting thread learns within this time of new jobs, and of the session's end. */
enum { LONGEST_REQUEST_MS = 2000, NOT_YET = -1 };

struct job {
    struct job *next;
    /* Whether this session submitted it. Any job can be waited for by its id. */
    bool is_own;
    bool has_ended, is_reaped;
    int state, status;
    struct strings *usage;
    char *id;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_id;
static struct job *unreaped, **end_of_unreaped = &unreaped;

static int compare_ids(const void *one, const void *other) {
    return strcmp(((const struct job *)one)->id, ((const struct job *)other)->id);
}

static struct job *find(const char *id) {
    struct job **found = tfind(&(struct job){.id = (char *)id}, &by_id, compare_ids);
    return found ? *found : NULL;
}

static void discard(void *job) {
    free(((struct job *)job)->usage);
    free(job);
}

/* NULL if memory has run out. */
static struct job *enter(const char *id, bool is_own) {
    struct job *job = find(id);
    if (job && !(is_own && job->is_reaped)) return job->is_own |= is_own, job;
    if (!job) {
        if (!(job = calloc(sizeof *job + strlen(id) + 1, 1))) return NULL;
        job->id = strcpy((char *)(job + 1), id);
        if (!tsearch(job, &by_id, compare_ids)) return free(job), NULL;
    }
    *job = (struct job){.is_own = is_own, .id = job->id};
    *end_of_unreaped = job;
    end_of_unreaped = &job->next;
    return job;
}

static void unlink_reaped(void) {
    for (end_of_unreaped = &unreaped; *end_of_unreaped;) {
        struct job *job = *end_of_unreaped;
        if (!job->is_reaped) {
            end_of_unreaped = &job->next;
            continue;
        }
        *end_of_unreaped = job->next;
        free(job->usage);
        job->usage = NULL;
    }
}

void forget_jobs(void) {
    pthread_mutex_lock(&lock);
    tdestroy(by_id, discard);
    by_id = unreaped = NULL;
    end_of_unreaped = &unreaped;
    pthread_mutex_unlock(&lock);
}

/* `ids` gets the reply's results. */
static int submit(struct request *request, const drmaa_job_template_t *job, struct strings **ids, char *cause, size_t cause_size) {
    request_add_template(request, job);
    struct reply reply = ask(request, cause, cause_size);
    *ids = reply.code ? NULL : copy_strings((const char *const *)reply.results, reply.count);
    bool is_kept = *ids != NULL;
    pthread_mutex_lock(&lock);
    for (size_t n = 0; is_kept && n < reply.count; n++) is_kept = enter(reply.results[n], true) != NULL;
    pthread_mutex_unlock(&lock);
    reply_free(&reply);
    if (reply.code || is_kept) return reply.code;
    free(*ids);
    *ids = NULL;
    return fail(DRMAA_ERRNO_NO_MEMORY, "out of memory, after the job was submitted", cause, cause_size);
}

int drmaa_run_job(char *id, size_t size, const drmaa_job_template_t *job, char *cause, size_t cause_size) {
    if (!id || !job) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    struct request request;
    struct strings *ids;
    request_begin(&request, "run");
    int error = submit(&request, job, &ids, cause, cause_size);
    if (!error) copy_text(id, size, ids->count ? ids->texts[0] : "");
    free(ids);
    return error;
}

int drmaa_run_bulk_jobs(drmaa_job_ids_t **ids, const drmaa_job_template_t *job, int first, int last, int step, char *cause,
                        size_t cause_size) {
    if (!ids || !job) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    struct request request;
    struct strings *list;
    request_begin(&request, "bulk");
    request_add_number(&request, first);
    request_add_number(&request, last);
    request_add_number(&request, step);
    int error = submit(&request, job, &list, cause, cause_size);
    *ids = (void *)list;
    return error;
}

static void add_unfinished(struct request *request, bool only_own) {
    pthread_mutex_lock(&lock);
    for (struct job *job = unreaped; job; job = job->next)
        if (!job->has_ended && (job->is_own || !only_own)) request_add(request, job->id);
    pthread_mutex_unlock(&lock);
}

int drmaa_control(const char *id, int action, char *cause, size_t cause_size) {
    if (!id) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    bool is_for_all = strcmp(id, DRMAA_JOB_IDS_SESSION_ALL) == 0;
    struct request request;
    request_begin(&request, is_for_all ? "control-all" : "control");
    request_add_number(&request, action);
    if (is_for_all) add_unfinished(&request, true);
    else request_add(&request, id);
    struct reply reply = ask(&request, cause, cause_size);
    reply_free(&reply);
    return reply.code;
}

int drmaa_job_ps(const char *id, int *state, char *cause, size_t cause_size) {
    if (!id || !state) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    pthread_mutex_lock(&lock);
    const struct job *job = find(id);
    *state = job && job->has_ended ? job->state : DRMAA_PS_UNDETERMINED;
    pthread_mutex_unlock(&lock);
    if (*state != DRMAA_PS_UNDETERMINED) return DRMAA_ERRNO_SUCCESS;
    struct request request;
    request_begin(&request, "state");
    request_add(&request, id);
    struct reply reply = ask(&request, cause, cause_size);
    if (reply.count == 1) *state = atoi(reply.results[0]);
    reply_free(&reply);
    return reply.code;
}

static long long milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Libdrmaa.awaitEnds gives the reply's form. */
static int hear_of_ends(long long milliseconds, char *cause, size_t cause_size) {
    struct request request;
    request_begin(&request, "ends");
    request_add_number(&request, milliseconds < 0 ? 0 : (long)milliseconds);
    add_unfinished(&request, false);
    struct reply reply = ask(&request, cause, cause_size);
    pthread_mutex_lock(&lock);
    for (size_t at = 0, entries; !reply.code && at + 4 <= reply.count; at += 4 + entries) {
        struct job *job = find(reply.results[at]);
        entries = strtoul(reply.results[at + 3], NULL, 10);
        if (entries > reply.count - at - 4) break;
        if (!job || job->has_ended) continue;
        job->usage = copy_strings((const char *const *)reply.results + at + 4, entries);
        if (!job->usage) reply.code = fail(DRMAA_ERRNO_NO_MEMORY, NULL, cause, cause_size);
        job->has_ended = job->usage != NULL;
        job->state = atoi(reply.results[at + 1]);
        job->status = atoi(reply.results[at + 2]);
    }
    pthread_mutex_unlock(&lock);
    reply_free(&reply);
    return reply.code;
}

/* Calls `look`, under the lock, until it gives other than NOT_YET. */
static int await(int (*look)(void *), void *wanted, long seconds, char *cause, size_t cause_size) {
    long long give_up = milliseconds_now() + (seconds < 0 || seconds > 1000000000 ? 1000000000 : seconds) * 1000LL;
    for (bool has_asked = false;; has_asked = true) {
        if (!has_session()) return fail(DRMAA_ERRNO_NO_ACTIVE_SESSION, NULL, cause, cause_size);
        pthread_mutex_lock(&lock);
        int outcome = look(wanted);
        pthread_mutex_unlock(&lock);
        long long left = give_up - milliseconds_now();
        if (outcome != NOT_YET) return fail(outcome, NULL, cause, cause_size);
        if (has_asked && left <= 0) return fail(DRMAA_ERRNO_EXIT_TIMEOUT, NULL, cause, cause_size);
        int error = hear_of_ends(left < LONGEST_REQUEST_MS ? left : LONGEST_REQUEST_MS, cause, cause_size);
        if (error) return error;
    }
}

static bool never_was(const struct job *job) { return job->has_ended && !job->is_own && job->state == DRMAA_PS_UNDETERMINED; }

struct one_end {
    const char *id;
    char *ended_id;
    size_t size;
    int *status;
    drmaa_attr_values_t **usage;
};

static int take_one(void *any) {
    const struct one_end *wanted = any;
    struct job *job = NULL;
    if (strcmp(wanted->id, DRMAA_JOB_IDS_SESSION_ANY) != 0) {
        if (!(job = enter(wanted->id, false))) return DRMAA_ERRNO_NO_MEMORY;
    } else {
        for (struct job *each = unreaped; each && !(job && job->has_ended); each = each->next)
            if (each->is_own) job = each;
    }
    if (!job || job->is_reaped) return DRMAA_ERRNO_INVALID_JOB;
    if (!job->has_ended) return NOT_YET;
    int outcome = never_was(job) ? DRMAA_ERRNO_INVALID_JOB : job->state == DRMAA_PS_UNDETERMINED ? DRMAA_ERRNO_NO_RUSAGE : 0;
    copy_text(wanted->ended_id, wanted->size, job->id);
    if (wanted->status) *wanted->status = job->status;
    if (wanted->usage && !outcome) {
        *wanted->usage = (void *)job->usage;
        job->usage = NULL;
    }
    job->is_reaped = true;
    unlink_reaped();
    return outcome;
}

int drmaa_wait(const char *id, char *ended_id, size_t size, int *status, long seconds, drmaa_attr_values_t **usage, char *cause,
               size_t cause_size) {
    if (!id) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    return await(take_one, &(struct one_end){id, ended_id, size, status, usage}, seconds, cause, cause_size);
}

struct all_ends {
    const struct strings *ids;
    bool dispose;
};

static int take_all(void *any) {
    const struct all_ends *wanted = any;
    int outcome = DRMAA_ERRNO_SUCCESS;
    for (size_t n = 0; n < wanted->ids->count; n++) {
        const struct job *job = enter(wanted->ids->texts[n], false);
        if (!job || never_was(job)) return job ? DRMAA_ERRNO_INVALID_JOB : DRMAA_ERRNO_NO_MEMORY;
        if (!job->has_ended) outcome = NOT_YET;
    }
    for (size_t n = 0; !outcome && wanted->dispose && n < wanted->ids->count; n++) find(wanted->ids->texts[n])->is_reaped = true;
    unlink_reaped();
    return outcome;
}

/* With the session's jobs as they are now in place of the word for them. */
static struct strings *expanded(const char *ids[]) {
    size_t given = count_strings(ids), most = given, count = 0;
    bool wants_own = false;
    pthread_mutex_lock(&lock);
    for (struct job *job = unreaped; job; job = job->next) most++;
    const char **all = calloc(most + 1, sizeof *all);
    for (size_t n = 0; all && n < given; n++) {
        if (strcmp(ids[n], DRMAA_JOB_IDS_SESSION_ALL) == 0) wants_own = true;
        else all[count++] = ids[n];
    }
    for (struct job *job = unreaped; wants_own && job; job = job->next)
        if (job->is_own) all[count++] = job->id;
    struct strings *list = all ? copy_strings(all, count) : NULL;
    pthread_mutex_unlock(&lock);
    free(all);
    return list;
}

int drmaa_synchronize(const char *ids[], long seconds, int dispose, char *cause, size_t cause_size) {
    struct strings *list = ids ? expanded(ids) : NULL;
    if (!list) return fail(ids ? DRMAA_ERRNO_NO_MEMORY : DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    int error = await(take_all, &(struct all_ends){list, dispose != 0}, seconds, cause, cause_size);
    free(list);
    return error;
}
