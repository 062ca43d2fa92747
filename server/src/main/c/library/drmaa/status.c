/* Errors, and the status of a job that has ended. JobReports.java makes that status. */
#include "library.h"

enum { NUMBER = 0xff, EXITED = 0x100, SIGNALED = 0x200, ABORTED = 0x400 };

static const char *const ERRORS[DRMAA_NO_ERRNO] = {
    "success",
    "an internal error",
    "the server cannot be reached",
    "not permitted",
    "an argument is invalid",
    "there is no session",
    "out of memory",
    "the contact is invalid",
    "the default contact cannot be used",
    "no default contact is chosen",
    "the session cannot begin",
    "there is a session already",
    "the session cannot end",
    "an attribute's value has the wrong form",
    "an attribute's value is invalid",
    "attributes contradict each other",
    "the server is full; try later",
    "the job is refused",
    "there is no such job",
    "the job is not suspended",
    "the job is not running",
    "the job cannot be held",
    "the job is not held",
    "the time is up",
    "the job has ended, and the server no longer knows how",
    "the list has no more",
};

static const char *const SIGNALS[] = {"HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT",   "BUS",  "FPE",   "KILL", "USR1", "SEGV",
                                      "USR2", "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP",  "TSTP", "TTIN", "TTOU",
                                      "URG",  "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",  "PWR",   "SYS"};

const char *drmaa_strerror(int error) { return error >= 0 && error < DRMAA_NO_ERRNO ? ERRORS[error] : "an unknown error"; }

int fail(int error, const char *text, char *cause, size_t cause_size) {
    if (error) copy_text(cause, cause_size, text ? text : drmaa_strerror(error));
    return error;
}

static int give(int *place, int value, char *cause, size_t cause_size) {
    if (place) *place = value;
    return fail(place ? DRMAA_ERRNO_SUCCESS : DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
}

int drmaa_wifexited(int *exited, int status, char *cause, size_t cause_size) {
    return give(exited, (status & EXITED) != 0, cause, cause_size);
}

/* Of a job that did not exit it is never 0, since clients such as Ruffus look at nothing else. */
int drmaa_wexitstatus(int *code, int status, char *cause, size_t cause_size) {
    return give(code, status & EXITED ? status & NUMBER : status & SIGNALED ? 128 + (status & NUMBER) : NUMBER, cause, cause_size);
}

int drmaa_wifsignaled(int *signaled, int status, char *cause, size_t cause_size) {
    return give(signaled, (status & SIGNALED) != 0, cause, cause_size);
}

int drmaa_wifaborted(int *aborted, int status, char *cause, size_t cause_size) {
    return give(aborted, (status & ABORTED) != 0, cause, cause_size);
}

/* Neither back end records it. */
int drmaa_wcoredump(int *dumped, int status, char *cause, size_t cause_size) {
    (void)status;
    return give(dumped, 0, cause, cause_size);
}

int drmaa_wtermsig(char *name, size_t size, int status, char *cause, size_t cause_size) {
    size_t number = status & SIGNALED ? (size_t)(status & NUMBER) : 0;
    if (!name) return fail(DRMAA_ERRNO_INVALID_ARGUMENT, NULL, cause, cause_size);
    if (number == 0) copy_text(name, size, "");
    else if (number <= sizeof SIGNALS / sizeof *SIGNALS) snprintf(name, size, "SIG%s", SIGNALS[number - 1]);
    else snprintf(name, size, "SIG%zu", number);
    return DRMAA_ERRNO_SUCCESS;
}
