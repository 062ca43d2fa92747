#ifndef QFERRY_DRMAA_LIBRARY_H
#define QFERRY_DRMAA_LIBRARY_H

#include "../request.h"

#include "../include/drmaa.h"

/* The three kinds of list are all this one. */
struct strings {
    size_t count, next;
    char *texts[];
};

/* strings.c */

/* One block, which holds copies of the texts. NULL if memory has run out. */
struct strings *copy_strings(const char *const *texts, size_t count);
size_t count_strings(const char *const *texts);

/* Cut short if it must be. A NULL buffer gets nothing. */
void copy_text(char *buffer, size_t size, const char *text);

/* status.c */

/* Puts `text`, or with NULL the error's own words, in `cause`, and returns `error`. */
int fail(int error, const char *text, char *cause, size_t cause_size);

/* template.c */

void request_add_template(struct request *request, const drmaa_job_template_t *job);

/* session.c */

bool has_session(void);

/* Sends the request if there is a session. The reply's code is a DRMAA_ERRNO, and its cause has been given. */
struct reply ask(struct request *request, char *cause, size_t cause_size);

/* jobs.c */

/* The session's jobs are forgotten, and those who wait for them get an error. */
void forget_jobs(void);

#endif
