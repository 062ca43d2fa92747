/* Every function of libdrmaa, in either build, on the contract's site. With an argument, only its use by threads. */
#include "check.h"

#include <drmaa.h>
#include <sys/stat.h>

static __thread char cause[DRMAA_ERROR_STRING_BUFFER];
static const char *last_cause(void) { return cause; }
static bool is_lsf;

#define CAUSE cause, sizeof cause
#define OK(call) CHECK((call) == DRMAA_ERRNO_SUCCESS)
#define LIST(...) (const char *[]){__VA_ARGS__, NULL}

typedef struct {
    char text[64];
} id;

/* `settings` are names and values by turns. */
static drmaa_job_template_t *template(const char *script, const char **settings) {
    drmaa_job_template_t *job;
    OK(drmaa_allocate_job_template(&job, CAUSE));
    OK(drmaa_set_attribute(job, DRMAA_REMOTE_COMMAND, "/bin/bash", CAUSE));
    OK(drmaa_set_attribute(job, DRMAA_BLOCK_EMAIL, "1", CAUSE));
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ARGV, LIST("-c", script, "it's $(text)\n#BSUB -q nope\n\xff", "at" DRMAA_PLACEHOLDER_INCR), CAUSE));
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ENV, LIST("GIVEN=a,b 'c'"), CAUSE));
    for (; *settings; settings += 2) OK(drmaa_set_attribute(job, settings[0], settings[1], CAUSE));
    return job;
}

static int try_running(id *made, const char *script, const char **settings) {
    drmaa_job_template_t *job = template(script, settings);
    int error = drmaa_run_job(made->text, sizeof made->text, job, CAUSE);
    OK(drmaa_delete_job_template(job, NULL, 0));
    return error;
}

static id run(const char *script, const char **settings) {
    id made;
    OK(try_running(&made, script, settings));
    return made;
}

static int state(id job) {
    int now;
    OK(drmaa_job_ps(job.text, &now, CAUSE));
    return now;
}

/* "exit 3", "SIGKILL" or "aborted". */
static bool ends_with(id job, const char *expected) {
    int status, exited, code, signaled, aborted, dumped;
    char how[DRMAA_SIGNAL_BUFFER];
    id ended;
    OK(drmaa_wait(job.text, ended.text, sizeof ended.text, &status, PATIENCE_SECONDS, NULL, CAUSE));
    OK(drmaa_wifexited(&exited, status, CAUSE) || drmaa_wexitstatus(&code, status, CAUSE) || drmaa_wifsignaled(&signaled, status, CAUSE));
    OK(drmaa_wtermsig(how, sizeof how, status, CAUSE) || drmaa_wifaborted(&aborted, status, CAUSE) || drmaa_wcoredump(&dumped, status, CAUSE));
    CHECK(same(ended.text, job.text) && exited + signaled + aborted == 1 && !dumped && (exited || code != 0));
    if (!signaled) snprintf(how, sizeof how, exited ? "exit %d" : "aborted", code);
    return strncmp(how, expected, strlen(expected)) == 0;
}

static void keeps_a_template(void) {
    char text[DRMAA_ATTR_BUFFER];
    int count;
    drmaa_attr_names_t *names;
    drmaa_attr_values_t *values;
    drmaa_job_template_t *job = template("true", LIST(DRMAA_JOB_NAME, "abcdef"));
    OK(drmaa_get_attribute(job, DRMAA_JOB_NAME, text, 4, CAUSE));
    CHECK(same(text, "abc"));
    OK(drmaa_get_vector_attribute(job, DRMAA_V_ENV, &values, CAUSE) || drmaa_get_num_attr_values(values, &count));
    CHECK(count == 1 && drmaa_get_next_attr_value(values, text, sizeof text) == 0 && same(text, "GIVEN=a,b 'c'"));
    CHECK(drmaa_get_next_attr_value(values, text, sizeof text) == DRMAA_ERRNO_NO_MORE_ELEMENTS);
    drmaa_release_attr_values(values);
    OK(drmaa_get_attribute_names(&names, CAUSE));
    for (count = 0; drmaa_get_next_attr_name(names, text, sizeof text) == 0; count++) OK(drmaa_set_attribute(job, text, "x", CAUSE));
    CHECK(count == 14);
    drmaa_release_attr_names(names);
    OK(drmaa_get_vector_attribute_names(&names, CAUSE) || drmaa_get_num_attr_names(names, &count));
    CHECK(count == 3);
    drmaa_release_attr_names(names);
    CHECK(drmaa_set_attribute(job, DRMAA_TRANSFER_FILES, "o", CAUSE) == DRMAA_ERRNO_INVALID_ARGUMENT && strstr(cause, "transfer"));
    CHECK(drmaa_set_attribute(job, DRMAA_V_ENV, "x", CAUSE) && drmaa_set_attribute(NULL, DRMAA_WD, "x", NULL, 0));
    OK(drmaa_delete_job_template(job, CAUSE));
}

static void gives_a_job_its_world(void) {
    char text[DRMAA_ATTR_BUFFER];
    int status;
    drmaa_attr_values_t *usage;
    mkdir("a place", 0755);
    write_file("a place/in", "from stdin\n");
    id job = run("cat; echo \"$GIVEN|$0|${PWD##*/}|$PBS_QUEUE$LSB_QUEUE|$PBS_JOBNAME$LSB_JOBNAME\"; echo warned >&2; exit 3",
                 LIST(DRMAA_WD, "a place", DRMAA_INPUT_PATH, ":in", DRMAA_OUTPUT_PATH, ":" DRMAA_PLACEHOLDER_WD "/out", DRMAA_ERROR_PATH, "head:err",
                      DRMAA_JOB_NAME, "world", DRMAA_WCT_HLIMIT, "5:00", DRMAA_NATIVE_SPECIFICATION, "-q 'debug'"));
    id killed = run("kill -KILL $$", LIST(DRMAA_JOIN_FILES, "y"));
    OK(drmaa_synchronize(LIST(job.text, killed.text), PATIENCE_SECONDS, 0, CAUSE));
    CHECK(state(job) == DRMAA_PS_FAILED && ends_with(killed, "SIGKILL"));
    OK(drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, text, sizeof text, &status, DRMAA_TIMEOUT_NO_WAIT, &usage, CAUSE));
    CHECK(same(text, job.text) && drmaa_wexitstatus(&status, status, CAUSE) == 0 && status == 3);
    while (drmaa_get_next_attr_value(usage, text, sizeof text) == 0) continue;
    CHECK(same(text, "queue=debug"));
    drmaa_release_attr_values(usage);
    CHECK(holds("a place/out", "from stdin\na,b 'c'|it's $(text)\n#BSUB -q nope\n\xff|a place|debug|world\n") && holds("a place/err", "warned"));
    CHECK(drmaa_wait(job.text, NULL, 0, NULL, 0, NULL, CAUSE) == DRMAA_ERRNO_INVALID_JOB);
    CHECK(drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, NULL, 0, NULL, 0, NULL, CAUSE) == DRMAA_ERRNO_INVALID_JOB);
}

static void runs_in_bulk(void) {
    drmaa_job_ids_t *ids;
    id each;
    int count;
    drmaa_job_template_t *job = template("echo \"$1 $PBS_ARRAYID$LSB_JOBINDEX.\"", LIST(DRMAA_OUTPUT_PATH, ":bulk." DRMAA_PLACEHOLDER_INCR));
    CHECK(drmaa_run_bulk_jobs(&ids, job, 0, 3, 1, CAUSE) == DRMAA_ERRNO_INVALID_ARGUMENT);
    CHECK(drmaa_run_bulk_jobs(&ids, job, 1, 2000000000, 1, CAUSE) == DRMAA_ERRNO_DENIED_BY_DRM);
    OK(drmaa_run_bulk_jobs(&ids, job, 2, 7, 2, CAUSE) || drmaa_get_num_job_ids(ids, &count));
    CHECK(count == 3);
    OK(drmaa_synchronize(LIST(DRMAA_JOB_IDS_SESSION_ALL), PATIENCE_SECONDS, 1, CAUSE));
    while (drmaa_get_next_job_id(ids, each.text, sizeof each.text) == 0)
        CHECK(state(each) == DRMAA_PS_DONE && drmaa_wait(each.text, NULL, 0, NULL, 0, NULL, CAUSE) == DRMAA_ERRNO_INVALID_JOB);
    CHECK(holds("bulk.2", "at2 2.") && holds("bulk.6", "at6 6.") && access("bulk.3", F_OK) < 0);
    drmaa_release_job_ids(ids);
    OK(drmaa_delete_job_template(job, CAUSE));
}

static void controls_jobs(void) {
    id job = run("touch started; while :; do sleep 0.2; done", LIST(DRMAA_JS_STATE, DRMAA_SUBMISSION_STATE_HOLD));
    id later = run("true", LIST(DRMAA_START_TIME, "2036/01/02 03:04 +01:00"));
    CHECK(state(job) == DRMAA_PS_USER_ON_HOLD && state(later) == DRMAA_PS_QUEUED_ACTIVE);
    CHECK(drmaa_wait(job.text, NULL, 0, NULL, 1, NULL, CAUSE) == DRMAA_ERRNO_EXIT_TIMEOUT);
    CHECK(drmaa_control(job.text, DRMAA_CONTROL_SUSPEND, CAUSE) == DRMAA_ERRNO_SUSPEND_INCONSISTENT_STATE);
    CHECK(drmaa_control(later.text, DRMAA_CONTROL_RELEASE, CAUSE) == DRMAA_ERRNO_RELEASE_INCONSISTENT_STATE);
    OK(drmaa_control(job.text, DRMAA_CONTROL_RELEASE, CAUSE) || drmaa_control(later.text, DRMAA_CONTROL_HOLD, CAUSE));
    EVENTUALLY(access("started", F_OK) == 0 && state(job) == DRMAA_PS_RUNNING);
    CHECK(drmaa_control(job.text, DRMAA_CONTROL_HOLD, CAUSE) == DRMAA_ERRNO_HOLD_INCONSISTENT_STATE);
    CHECK(drmaa_control(job.text, DRMAA_CONTROL_RESUME, CAUSE) == DRMAA_ERRNO_RESUME_INCONSISTENT_STATE);
    OK(drmaa_control(job.text, DRMAA_CONTROL_SUSPEND, CAUSE));
    CHECK(state(job) == DRMAA_PS_USER_SUSPENDED && state(later) == DRMAA_PS_USER_ON_HOLD);
    OK(drmaa_control(job.text, DRMAA_CONTROL_RESUME, CAUSE));
    CHECK(state(job) == DRMAA_PS_RUNNING);
    OK(drmaa_control(DRMAA_JOB_IDS_SESSION_ALL, DRMAA_CONTROL_TERMINATE, CAUSE));
    CHECK(ends_with(later, "aborted") && ends_with(job, "SIG"));
}

static void tells_of_errors(void) {
    id job;
    int status;
    CHECK(try_running(&job, "true", LIST(DRMAA_NATIVE_SPECIFICATION, "-q nope")) == DRMAA_ERRNO_DENIED_BY_DRM && strstr(cause, "queue"));
    /* Each build takes only its own system's options. */
    CHECK(try_running(&job, "true", LIST(DRMAA_NATIVE_SPECIFICATION, is_lsf ? "-l nodes=1" : "-W 5")) == DRMAA_ERRNO_DENIED_BY_DRM ||
          strstr(cause, "no option of bsub"));
    CHECK(try_running(&job, "true", LIST(DRMAA_NATIVE_SPECIFICATION, "-I")) == DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE);
    CHECK(try_running(&job, "true", LIST(DRMAA_WCT_HLIMIT, "2:00:00", DRMAA_NATIVE_SPECIFICATION, "-q short")) == DRMAA_ERRNO_DENIED_BY_DRM);
    CHECK(try_running(&job, "true", LIST(DRMAA_START_TIME, "soon")) == DRMAA_ERRNO_INVALID_ATTRIBUTE_FORMAT && strstr(cause, "soon"));
    CHECK(try_running(&job, "true", LIST(DRMAA_JOB_CATEGORY, "big")) == DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE);
    CHECK(drmaa_job_ps("999999", &status, CAUSE) == DRMAA_ERRNO_INVALID_JOB && drmaa_control("x", 4, CAUSE) == DRMAA_ERRNO_INVALID_JOB);
    CHECK(drmaa_synchronize(LIST("999999"), 5, 0, CAUSE) == DRMAA_ERRNO_INVALID_JOB && strstr(drmaa_strerror(DRMAA_ERRNO_INVALID_JOB), "job"));

    job = run("exit 4", LIST(DRMAA_NATIVE_SPECIFICATION, is_lsf ? "-W 5 -R span[hosts=1]" : "-l nodes=1:ppn=1,walltime=300"));
    char *home = lose_server();
    CHECK(drmaa_wait(job.text, NULL, 0, NULL, -1, NULL, CAUSE) == DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE && strstr(cause, "cannot make QFERRY_HOME"));
    restore(home);
    /* A later session can still wait for it. */
    OK(drmaa_exit(CAUSE) || drmaa_init(NULL, CAUSE));
    CHECK(ends_with(job, "exit 4"));
}

static void *runs_its_own(void *unused) {
    static _Atomic int threads;
    char script[16];
    snprintf(script, sizeof script, "exit %d", ++threads);
    CHECK(ends_with(run(script, LIST(DRMAA_JOIN_FILES, "y")), script));
    return unused;
}

int main(int count, char **arguments) {
    (void)arguments;
    char text[DRMAA_DRM_SYSTEM_BUFFER];
    unsigned major, minor;
    CHECK(drmaa_control("1", 0, CAUSE) == DRMAA_ERRNO_NO_ACTIVE_SESSION && drmaa_exit(CAUSE) == DRMAA_ERRNO_NO_ACTIVE_SESSION);
    OK(drmaa_init(NULL, CAUSE) || drmaa_version(&major, &minor, CAUSE) || drmaa_get_contact(text, sizeof text, CAUSE));
    CHECK(major == 1 && minor == 0 && same(text, "head") && drmaa_init("", CAUSE) == DRMAA_ERRNO_ALREADY_ACTIVE_SESSION);
    OK(drmaa_get_DRMAA_implementation(text, sizeof text, CAUSE));
    is_lsf = strstr(text, "lsf");
    CHECK(drmaa_get_DRM_system(text, sizeof text, CAUSE) == 0 && strstr(text, is_lsf ? "LSF" : "Torque"));
    in_threads(runs_its_own);
    if (count == 1) {
        keeps_a_template();
        gives_a_job_its_world();
        runs_in_bulk();
        controls_jobs();
        tells_of_errors();
    }
    return drmaa_exit(CAUSE);
}
