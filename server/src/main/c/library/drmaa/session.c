/* The one session of a process. The build defines FAMILY as "torque" or "lsf". */
#include "library.h"

#include <pthread.h>
#include <stdlib.h>

static const char LIBRARY[] = "libdrmaa-" FAMILY;

enum { CONTACT, SYSTEM, FACTS };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* What the server said of itself. NULL while there is no session. */
static struct strings *facts;

static struct reply send_now(struct request *request, char *cause, size_t cause_size) {
    struct reply reply = request_send(request, LIBRARY);
    if (reply.code < 0) reply.code = reply.code == REPLY_LOST ? DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE : DRMAA_ERRNO_NO_MEMORY;
    fail(reply.code, reply.message, cause, cause_size);
    return reply;
}

bool has_session(void) {
    pthread_mutex_lock(&lock);
    bool is_active = facts != NULL;
    pthread_mutex_unlock(&lock);
    return is_active;
}

struct reply ask(struct request *request, char *cause, size_t cause_size) {
    if (has_session()) return send_now(request, cause, cause_size);
    request_drop(request);
    return (struct reply){.code = fail(DRMAA_ERRNO_NO_ACTIVE_SESSION, NULL, cause, cause_size)};
}

/* There is one server, whatever the contact names. */
int drmaa_init(const char *contact, char *cause, size_t cause_size) {
    (void)contact;
    pthread_mutex_lock(&lock);
    int error = fail(facts ? DRMAA_ERRNO_ALREADY_ACTIVE_SESSION : 0, NULL, cause, cause_size);
    if (!error) {
        struct request request;
        request_begin(&request, "init");
        struct reply reply = send_now(&request, cause, cause_size);
        if (reply.count == FACTS) facts = copy_strings((const char *const *)reply.results, FACTS);
        error = reply.code || facts ? reply.code : fail(DRMAA_ERRNO_NO_MEMORY, NULL, cause, cause_size);
        reply_free(&reply);
    }
    pthread_mutex_unlock(&lock);
    return error;
}

int drmaa_exit(char *cause, size_t cause_size) {
    pthread_mutex_lock(&lock);
    int error = facts ? 0 : DRMAA_ERRNO_NO_ACTIVE_SESSION;
    free(facts);
    facts = NULL;
    pthread_mutex_unlock(&lock);
    forget_jobs();
    return fail(error, NULL, cause, cause_size);
}

static int give(int fact, const char *before_a_session, char *text, size_t size, char *cause, size_t cause_size) {
    pthread_mutex_lock(&lock);
    copy_text(text, size, facts ? facts->texts[fact] : before_a_session);
    pthread_mutex_unlock(&lock);
    return fail(text ? 0 : DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
}

int drmaa_get_contact(char *contact, size_t size, char *cause, size_t cause_size) {
    return give(CONTACT, "", contact, size, cause, cause_size);
}

int drmaa_get_DRM_system(char *name, size_t size, char *cause, size_t cause_size) {
    return give(SYSTEM, FAMILY, name, size, cause, cause_size);
}

int drmaa_get_DRMAA_implementation(char *name, size_t size, char *cause, size_t cause_size) {
    copy_text(name, size, "qferry's DRMAA for " FAMILY);
    return fail(name ? 0 : DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
}

int drmaa_version(unsigned *major, unsigned *minor, char *cause, size_t cause_size) {
    if (!major || !minor) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    *major = 1;
    *minor = 0;
    return DRMAA_ERRNO_SUCCESS;
}
