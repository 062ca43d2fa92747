/* Job templates. They only hold their values: the server judges those when the job is run. */
#include "library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMES[] = {
    DRMAA_V_ARGV,      DRMAA_V_ENV,      DRMAA_V_EMAIL,    DRMAA_REMOTE_COMMAND, DRMAA_JS_STATE,   DRMAA_WD,
    DRMAA_JOB_CATEGORY, DRMAA_NATIVE_SPECIFICATION, DRMAA_BLOCK_EMAIL, DRMAA_START_TIME, DRMAA_JOB_NAME, DRMAA_INPUT_PATH,
    DRMAA_OUTPUT_PATH, DRMAA_ERROR_PATH, DRMAA_JOIN_FILES, DRMAA_DEADLINE_TIME,  DRMAA_WCT_HLIMIT};

/* The vectors come first. */
enum { VECTORS = 3, ATTRIBUTES = sizeof NAMES / sizeof *NAMES };

struct drmaa_job_template_s {
    struct strings *values[ATTRIBUTES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* -1, with the cause given, if there is no such attribute or an argument is missing. */
static int place_of(const char *name, bool is_vector, bool has_arguments, char *cause, size_t cause_size) {
    if (!name || !has_arguments) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size), -1;
    for (int n = is_vector ? 0 : VECTORS; n < (is_vector ? VECTORS : ATTRIBUTES); n++)
        if (strcmp(name, NAMES[n]) == 0) return n;
    if (cause) snprintf(cause, cause_size, "qferry does not support %s as a %s attribute", name, is_vector ? "vector" : "scalar");
    return -1;
}

static int store(drmaa_job_template_t *job, int place, const char *const *values, size_t count, char *cause, size_t cause_size) {
    if (place < 0) return DRMAA_ERRNO_INVALID_ARGUMENT;
    struct strings *copy = copy_strings(values, count);
    if (!copy) return fail(DRMAA_ERRNO_NO_MEMORY, NULL, cause, cause_size);
    pthread_mutex_lock(&lock);
    free(job->values[place]);
    job->values[place] = copy;
    pthread_mutex_unlock(&lock);
    return DRMAA_ERRNO_SUCCESS;
}

static int made(const void *block, char *cause, size_t cause_size) {
    return fail(block ? DRMAA_ERRNO_SUCCESS : DRMAA_ERRNO_NO_MEMORY, NULL, cause, cause_size);
}

int drmaa_allocate_job_template(drmaa_job_template_t **job, char *cause, size_t cause_size) {
    if (!job) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    return made(*job = calloc(1, sizeof **job), cause, cause_size);
}

int drmaa_delete_job_template(drmaa_job_template_t *job, char *cause, size_t cause_size) {
    if (!job) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    for (int n = 0; n < ATTRIBUTES; n++) free(job->values[n]);
    free(job);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_set_attribute(drmaa_job_template_t *job, const char *name, const char *value, char *cause, size_t cause_size) {
    return store(job, place_of(name, false, job && value, cause, cause_size), &value, 1, cause, cause_size);
}

int drmaa_set_vector_attribute(drmaa_job_template_t *job, const char *name, const char *values[], char *cause, size_t cause_size) {
    int place = place_of(name, true, job && values, cause, cause_size);
    return store(job, place, values, values ? count_strings(values) : 0, cause, cause_size);
}

int drmaa_get_attribute(drmaa_job_template_t *job, const char *name, char *value, size_t size, char *cause, size_t cause_size) {
    int place = place_of(name, false, job && value, cause, cause_size);
    if (place < 0) return DRMAA_ERRNO_INVALID_ARGUMENT;
    pthread_mutex_lock(&lock);
    copy_text(value, size, job->values[place] ? job->values[place]->texts[0] : "");
    pthread_mutex_unlock(&lock);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_get_vector_attribute(drmaa_job_template_t *job, const char *name, drmaa_attr_values_t **values, char *cause,
                               size_t cause_size) {
    int place = place_of(name, true, job && values, cause, cause_size);
    if (place < 0) return DRMAA_ERRNO_INVALID_ARGUMENT;
    pthread_mutex_lock(&lock);
    const struct strings *own = job->values[place];
    *values = (void *)copy_strings(own ? (const char *const *)own->texts : NULL, own ? own->count : 0);
    pthread_mutex_unlock(&lock);
    return made(*values, cause, cause_size);
}

int drmaa_get_attribute_names(drmaa_attr_names_t **names, char *cause, size_t cause_size) {
    if (!names) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    return made(*names = (void *)copy_strings(NAMES + VECTORS, ATTRIBUTES - VECTORS), cause, cause_size);
}

int drmaa_get_vector_attribute_names(drmaa_attr_names_t **names, char *cause, size_t cause_size) {
    if (!names) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    return made(*names = (void *)copy_strings(NAMES, VECTORS), cause, cause_size);
}

void request_add_template(struct request *request, const drmaa_job_template_t *job) {
    pthread_mutex_lock(&lock);
    for (int place = 0; place < ATTRIBUTES; place++)
        for (size_t n = 0; job->values[place] && n < job->values[place]->count; n++) {
            request_add(request, NAMES[place]);
            request_add(request, job->values[place]->texts[n]);
        }
    pthread_mutex_unlock(&lock);
}
