/* Every function of libtorque, on the contract's site. With an argument, only its use by threads. */
#include "check.h"

#include <dlfcn.h>
#include <pbs_ifl.h>

static __thread int handle;
static const char *last_cause(void) { return pbs_geterrmsg(handle) ?: ""; }

#define SETTING(name, resource, value, next) &(struct attropl){next, name, resource, value, SET}
#define TEST(name, resource, op, value, next) &(struct attropl){next, name, resource, value, op}

static const char *value_of(struct batch_status *of, const char *name, const char *resource) {
    for (struct attrl *each = of->attribs; each; each = each->next)
        if (same(each->name, name) && (resource ? same(each->resource, resource) : !each->resource)) return each->value;
    return NULL;
}

static bool has(char *id, char *name, char *resource, const char *value) {
    struct batch_status *job = pbs_statjob(handle, id, &(struct attrl){.name = name, .resource = resource}, NULL);
    CHECK(job && !job->next && same(job->name, id) && (!job->attribs || !job->attribs->next));
    bool found = same(value_of(job, name, resource), value);
    pbs_statfree(job);
    return found;
}

static int count_and_free(struct batch_status *list) {
    int count = 0;
    for (struct batch_status *each = list; each; each = each->next) count++;
    pbs_statfree(list);
    return count;
}

static bool is_selected(const char *id, struct attropl *tests) {
    char **ids = pbs_selectjob(handle, tests, NULL);
    bool found = false;
    CHECK(ids);
    for (char **each = ids; *each; each++) found |= same(*each, id);
    free(ids);
    return found;
}

static char *submit_held(struct attropl *more) {
    char *id = pbs_submit(handle, SETTING(ATTR_h, NULL, USER_HOLD, more), "job", "short", NULL);
    CHECK(id);
    return id;
}

static void runs_a_job(void) {
    char *id = submit_held(SETTING(ATTR_N, NULL, "first", SETTING(ATTR_l, "walltime", "600", SETTING(ATTR_o, NULL, "head:out",
               SETTING(ATTR_j, NULL, "oe", SETTING(ATTR_v, NULL, "WORDS=a\\,b 'c' $(d),PBS_O_INITDIR=.", NULL))))));
    CHECK(strstr(id, ".head") && has(id, ATTR_state, NULL, "H") && has(id, ATTR_queue, NULL, "short"));
    /* The script's directives are for qsub. */
    CHECK(has(id, ATTR_N, NULL, "first") && has(id, ATTR_l, "walltime", "00:10:00") && !has(id, ATTR_A, NULL, "unread"));
    CHECK(pbs_alterjob(handle, id, &(struct attrl){.name = ATTR_N, .value = "second"}, NULL) == 0);
    CHECK(pbs_alterjob_async(handle, id, &(struct attrl){.name = ATTR_l, .resource = "walltime", .value = "0:15:00"}, NULL) == 0);
    CHECK(has(id, ATTR_N, NULL, "second") && has(id, ATTR_l, "walltime", "00:15:00"));

    CHECK(is_selected(id, TEST(ATTR_l, "walltime", GT, "899", TEST(ATTR_state, NULL, EQ, "QH", TEST(ATTR_u, NULL, EQ, "x,user1", NULL)))));
    CHECK(!is_selected(id, TEST(ATTR_l, "walltime", GT, "900", NULL)) && !is_selected(id, TEST(ATTR_state, NULL, NE, "H", NULL)));
    CHECK(!is_selected(id, TEST(ATTR_q, NULL, EQ, "long", NULL)) && is_selected(id, TEST(ATTR_p, NULL, GE, "-5", NULL)));
    struct batch_status *found = pbs_selstat(handle, TEST(ATTR_N, NULL, EQ, "second", TEST(ATTR_state, NULL, EQ, "H", NULL)), NULL);
    CHECK(found && same(found->name, id) && same(value_of(found, ATTR_owner, NULL), "user1@head"));
    CHECK(labs(atol(value_of(found, ATTR_ctime, NULL)) - time(NULL)) < 3600);
    pbs_statfree(found);

    CHECK(pbs_sigjob(handle, id, "USR1", NULL) == PBSE_BADSTATE && pbs_errno == PBSE_BADSTATE);
    CHECK(pbs_rlsjob(handle, id, USER_HOLD, NULL) == 0 && pbs_errno == 0);
    EVENTUALLY(access("started", F_OK) == 0 && has(id, ATTR_state, NULL, "R"));
    CHECK(pbs_sigjob(handle, id, "NOPE", NULL) == PBSE_UNKSIG);
    CHECK(pbs_sigjobasync(handle, id, "SIGUSR1", NULL) == 0);
    EVENTUALLY(has(id, ATTR_state, NULL, "C"));
    CHECK(has(id, ATTR_exitstat, NULL, "7") && holds("out", "a,b 'c' $(d)\n"));
    CHECK(pbs_deljob(handle, id, NULL) == PBSE_BADSTATE);
    free(id);
}

static void changes_waiting_jobs(void) {
    char *id = pbs_submit(handle, SETTING(ATTR_a, NULL, "2100000000", NULL), "job", NULL, NULL);
    CHECK(id && has(id, ATTR_a, NULL, "2100000000") && has(id, ATTR_state, NULL, "W"));
    CHECK(pbs_holdjob(handle, id, NULL, NULL) == 0 && has(id, ATTR_h, NULL, "u"));
    CHECK(pbs_holdjob(handle, id, SYSTEM_HOLD, NULL) == PBSE_PERM);
    CHECK(pbs_deljob(handle, id, "no longer needed") == 0 && has(id, ATTR_state, NULL, "C"));
    free(id);

    id = submit_held(SETTING(ATTR_t, NULL, "1-3", NULL));
    CHECK(count_and_free(pbs_statjob(handle, id, NULL, NULL)) == 3 && count_and_free(pbs_statjob(handle, id, NULL, "summarize_arrays")) == 1);
    CHECK(count_and_free(pbs_statjob(handle, "short", NULL, NULL)) >= 3 && count_and_free(pbs_statjob(handle, NULL, NULL, NULL)) >= 3);
    char element[64];
    CHECK(pbs_deljob(handle, id, ARRAY_RANGE "2") == 0);
    for (int index = 1; index <= 3; index++) {
        snprintf(element, sizeof element, "%ld[%d].head", atol(id), index);
        CHECK(has(element, ATTR_state, NULL, index == 2 ? "C" : "H"));
    }
    CHECK(pbs_deljob(handle, id, NULL) == 0);
    free(id);
}

static void shows_the_site(void) {
    struct batch_status *one = pbs_statque(handle, "short", NULL, NULL);
    CHECK(one && same(value_of(one, ATTR_rescmax, "walltime"), "01:00:00") && count_and_free(one) == 1);
    CHECK(count_and_free(pbs_statque(handle, "", NULL, NULL)) == 6);
    one = pbs_statnode(handle, ":bigmem", NULL, NULL);
    CHECK(one && same(one->name, "n03") && same(value_of(one, ATTR_NODE_np, NULL), "32") && count_and_free(one) == 1);
    CHECK(count_and_free(pbs_statnode(handle, NULL, NULL, NULL)) == 4);
    one = pbs_statserver(handle, NULL, NULL);
    CHECK(one && same(one->name, "head") && same(value_of(one, ATTR_dfltque, NULL), "batch") && count_and_free(one) == 1);
    CHECK(same(pbs_default(), "head") && same(pbs_server, "head") && same(pbs_get_server_list(), "head") && same(pbs_fbserver(), ""));
}

static bool failed_with(int error, const char *words) {
    char *cause = pbs_geterrmsg(handle);
    bool fits = pbs_errno == error && cause && strstr(cause, words);
    free(cause);
    return fits;
}

static void tells_of_errors(void) {
    CHECK(!pbs_statjob(handle, "999999.head", NULL, NULL) && failed_with(PBSE_UNKJOBID, "999999"));
    CHECK(!pbs_statque(handle, "nope", NULL, NULL) && failed_with(PBSE_UNKQUE, "nope"));
    CHECK(!pbs_statnode(handle, "nope", NULL, NULL) && failed_with(PBSE_UNKNODE, "node"));
    CHECK(!pbs_selstat(handle, TEST(ATTR_N, NULL, EQ, "nope", NULL), NULL) && pbs_errno == 0 && !pbs_geterrmsg(handle));
    CHECK(!pbs_submit(handle, NULL, "job", "nope", NULL) && failed_with(PBSE_UNKQUE, "queue"));
    CHECK(!pbs_submit(handle, NULL, "missing", NULL, NULL) && failed_with(PBSE_BADSCRIPT, "missing"));
    CHECK(!pbs_submit(handle, SETTING("colour", NULL, "red", NULL), "job", NULL, NULL) && failed_with(PBSE_NOATTR, "colour"));
    CHECK(!pbs_submit(handle, SETTING(ATTR_p, NULL, "high", NULL), "job", NULL, NULL) && failed_with(PBSE_BADATVAL, "high"));
    CHECK(!pbs_submit(handle, SETTING(ATTR_l, "walltime", "9:00:00", NULL), "job", "short", NULL) && failed_with(PBSE_EXCQRESC, "walltime"));
    CHECK(pbs_deljob(handle, "999999", NULL) == PBSE_UNKJOBID && pbs_deljob(handle, "all", NULL) == PBSE_UNKJOBID);
    CHECK(pbs_deljob(handle, NULL, NULL) == PBSE_IVALREQ && pbs_deljob(-1, "1", NULL) == PBSE_IVALREQ);
    CHECK(same(pbs_strerror(PBSE_UNKJOBID), "Unknown Job Id Error") && same(pbs_strerror(2), strerror(2)));

    char *home = lose_server();
    CHECK(!pbs_statserver(handle, NULL, NULL) && failed_with(PBSE_SERVER_NOT_FOUND, "cannot make QFERRY_HOME"));
    CHECK(pbs_connect(NULL) == -PBSE_SERVER_NOT_FOUND);
    restore(home);
}

/* Each of `names` must return `result` and set `error`. */
static void refuses(const char *names, int result, int error) {
    char *all = strdup(names);
    for (char *name = strtok(all, " "); name; name = strtok(NULL, " ")) {
        int (*function)(int) = (int (*)(int))dlsym(RTLD_DEFAULT, name);
        pbs_errno = 0;
        CHECK(function && function(handle) == result && pbs_errno == error);
    }
    free(all);
}

static void refuses_the_rest(void) {
    refuses("pbs_asyrunjob pbs_checkpointjob pbs_gpumode pbs_manager pbs_movejob pbs_msgjob pbs_orderjob pbs_rerunjob pbs_rescquery "
            "pbs_rescrelease pbs_rescreserve pbs_runjob pbs_stagein pbs_submit_hash pbs_submit_hash_ext pbs_terminate",
            PBSE_NOSUP, PBSE_NOSUP);
    refuses("pbs_locjob avail getreq", 0, PBSE_NOSUP);
    refuses("totpool usepool activereq addreq allreq closerm configrm downrm flushreq fullresp openrm", -1, PBSE_NOSUP);
    refuses("tm_adopt tm_alloc tm_atnode tm_create_event tm_dealloc tm_destroy_event tm_finalize tm_init tm_kill tm_nodeinfo "
            "tm_notify tm_obit tm_poll tm_publish tm_register tm_rescinfo tm_spawn tm_subscribe tm_taskinfo",
            17004, 0);
    int other = ((int (*)(char *, bool))dlsym(RTLD_DEFAULT, "pbs_connect_ext"))(NULL, true);
    CHECK(other > 0 && other != handle && other <= pbs_query_max_connections() && pbs_disconnect(other) == 0 && pbs_disconnect(other) < 0);
}

static void *submits_its_own(void *unused) {
    char name[32];
    CHECK((handle = pbs_connect("head")) > 0);
    snprintf(name, sizeof name, "thread%d", handle);
    char *id = submit_held(SETTING(ATTR_N, NULL, name, NULL));
    CHECK(has(id, ATTR_N, NULL, name) && pbs_deljob(handle, id, NULL) == 0 && pbs_disconnect(handle) == 0);
    free(id);
    return unused;
}

int main(int count, char **arguments) {
    (void)arguments;
    write_file("job", "#!/bin/bash\n#PBS -A unread\ntrap 'exit 7' USR1\necho \"$WORDS\"\ntouch started\nwhile :; do sleep 0.2; done\n");
    /* As a daemon has them. */
    signal(SIGCHLD, SIG_IGN);
    close(0);
    in_threads(submits_its_own);
    if (count > 1) return 0;
    CHECK((handle = pbs_connect(NULL)) > 0);
    runs_a_job();
    changes_waiting_jobs();
    shows_the_site();
    tells_of_errors();
    refuses_the_rest();
    return pbs_disconnect(handle);
}
