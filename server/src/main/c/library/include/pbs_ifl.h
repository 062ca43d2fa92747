/* qferry's libtorque. It has the binary interface of Torque's. docs/libraries.md says what each function does. */
#ifndef QFERRY_PBS_IFL_H
#define QFERRY_PBS_IFL_H

#include "pbs_error.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define ATTR_a "Execution_Time"
#define ATTR_c "Checkpoint"
#define ATTR_e "Error_Path"
#define ATTR_f "fault_tolerant"
#define ATTR_g "group_list"
#define ATTR_h "Hold_Types"
#define ATTR_j "Join_Path"
#define ATTR_k "Keep_Files"
#define ATTR_l "Resource_List"
#define ATTR_m "Mail_Points"
#define ATTR_o "Output_Path"
#define ATTR_p "Priority"
#define ATTR_q "destination"
#define ATTR_r "Rerunable"
#define ATTR_t "job_array_request"
#define ATTR_u "User_List"
#define ATTR_v "Variable_List"
#define ATTR_A "Account_Name"
#define ATTR_M "Mail_Users"
#define ATTR_N "Job_Name"
#define ATTR_S "Shell_Path_List"
#define ATTR_args "job_arguments"
#define ATTR_array_id "job_array_id"
#define ATTR_comment "comment"
#define ATTR_comp_time "comp_time"
#define ATTR_count "state_count"
#define ATTR_ctime "ctime"
#define ATTR_depend "depend"
#define ATTR_dfltque "default_queue"
#define ATTR_egroup "egroup"
#define ATTR_enable "enabled"
#define ATTR_etime "etime"
#define ATTR_euser "euser"
#define ATTR_exechost "exec_host"
#define ATTR_exitstat "exit_status"
#define ATTR_init_work_dir "init_work_dir"
#define ATTR_inter "interactive"
#define ATTR_mtime "mtime"
#define ATTR_name "Job_Name"
#define ATTR_owner "Job_Owner"
#define ATTR_pbsversion "pbs_version"
#define ATTR_qtime "qtime"
#define ATTR_qtype "queue_type"
#define ATTR_queue "queue"
#define ATTR_rescdflt "resources_default"
#define ATTR_rescmax "resources_max"
#define ATTR_rescmin "resources_min"
#define ATTR_server "server"
#define ATTR_session "session_id"
#define ATTR_stagein "stagein"
#define ATTR_stageout "stageout"
#define ATTR_start "started"
#define ATTR_start_time "start_time"
#define ATTR_state "job_state"
#define ATTR_status "server_state"
#define ATTR_total "total_jobs"
#define ATTR_umask "umask"
#define ATTR_used "resources_used"
#define ATTR_NODE_gpus "gpus"
#define ATTR_NODE_jobs "jobs"
#define ATTR_NODE_note "note"
#define ATTR_NODE_np "np"
#define ATTR_NODE_ntype "ntype"
#define ATTR_NODE_properties "properties"
#define ATTR_NODE_state "state"
#define ATTR_NODE_status "status"

#define NO_HOLD "n"
#define USER_HOLD "u"
#define OTHER_HOLD "o"
#define SYSTEM_HOLD "s"
#define SIG_SUSPEND "suspend"
#define SIG_RESUME "resume"

/* For the argument `extension`. */
#define ARRAY_RANGE "array_range="
#define DELPURGE "delpurge="
#define EXECQUEONLY "exec_queue_only"

#define PBS_MAXSERVERNAME 1024

enum batch_op { SET, UNSET, INCR, DECR, EQ, NE, GE, GT, LE, LT, DFLT, MERGE, INCR_OLD, SET_PLUGIN };

/* `resource` is the part after the dot in Resource_List.mem, or NULL. */
struct attrl {
    struct attrl *next;
    char *name, *resource, *value;
    enum batch_op op;
};

/* The same. The select functions compare by `op`. */
struct attropl {
    struct attropl *next;
    char *name, *resource, *value;
    enum batch_op op;
};

/* A job, queue, node or server. */
struct batch_status {
    struct batch_status *next;
    char *name;
    struct attrl *attribs;
    char *text;
};

/* The name of the server that was last reached. */
extern char *pbs_server;

/* The server's name, which is not to be freed. */
char *pbs_default(void);
char *pbs_fbserver(void);
char *pbs_get_server_list(void);

/* A handle above zero, or an error's number negated. There is one server, whatever is named. */
int pbs_connect(char *server);
int pbs_disconnect(int handle);
int pbs_query_max_connections(void);

/* The cause of the handle's last error, for the caller to free; or NULL. */
char *pbs_geterrmsg(int handle);

/* The new job's id, for the caller to free; or NULL. */
char *pbs_submit(int handle, struct attropl *attributes, char *script, char *queue, char *extension);

/* These return 0 or an error's number. */
int pbs_alterjob(int handle, char *job, struct attrl *attributes, char *extension);
int pbs_alterjob_async(int handle, char *job, struct attrl *attributes, char *extension);
int pbs_deljob(int handle, char *job, char *extension);
int pbs_holdjob(int handle, char *job, char *holds, char *extension);
int pbs_rlsjob(int handle, char *job, char *holds, char *extension);
int pbs_sigjob(int handle, char *job, char *signal_name, char *extension);
int pbs_sigjobasync(int handle, char *job, char *signal_name, char *extension);

/* These return a list for pbs_statfree. NULL is an error only if pbs_errno is not 0. No name asks for all. */
struct batch_status *pbs_statjob(int handle, char *job_or_queue, struct attrl *wanted, char *extension);
struct batch_status *pbs_statnode(int handle, char *node, struct attrl *wanted, char *extension);
struct batch_status *pbs_statque(int handle, char *queue, struct attrl *wanted, char *extension);
struct batch_status *pbs_statserver(int handle, struct attrl *wanted, char *extension);
struct batch_status *pbs_selstat(int handle, struct attropl *tests, char *extension);
void pbs_statfree(struct batch_status *list);

/* The ids, ended by NULL, in one block for the caller to free. */
char **pbs_selectjob(int handle, struct attropl *tests, char *extension);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
