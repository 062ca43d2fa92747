package org.qferry.dialects.torque.site;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Sourced;

/** What the attributes of Torque's server mean. */
final class ServerAttributes {
  private final SiteDraft draft;
  private final Rules<SettingsDraft<Site>> rules;
  private @Nullable Sourced<Integer> requeueCode;

  ServerAttributes(SiteDraft draft) {
    this.draft = draft;
    this.rules =
        new Rules<SettingsDraft<Site>>("Torque's server")
            .on("server_name", Rules.set(Site.SERVER_NAME, text -> text.split(":", -1)[0]))
            .on("default_queue", Rules.set(Site.DEFAULT_QUEUES, List::of))
            .on("next_job_number nextjobid", ServerAttributes::counter)
            .on("managers", Rules.set(Site.MANAGERS, ServerAttributes::accounts))
            .on("operators", Rules.set(Site.OPERATORS, ServerAttributes::accounts))
            .on(
                "scheduling",
                (site, s) ->
                    site.setSwitch(Site.STOPPED, !SettingValues.truth(s.value()), s.place()))
            .on(
                "query_other_jobs",
                (site, s) ->
                    site.setSwitch(
                        Site.HIDE_OTHERS_JOBS, !SettingValues.truth(s.value()), s.place()))
            .on("acl_roots", (site, s) -> site.unset(Site.ROOT_MAY_NOT_SUBMIT, s.place()))
            .on("keep_completed", Rules.set(Site.KEEP_FINISHED, SettingValues::seconds))
            .on("kill_delay", Rules.set(Site.KILL_DELAY, SettingValues::seconds))
            .on("max_job_array_size", Rules.set(Site.MAX_ARRAY_ELEMENTS, SettingValues::count))
            .on("max_queuable", Rules.set(Site.MAX_QUEUED, SettingValues::count))
            .on("mail_domain", Rules.set(Site.MAIL_DOMAIN, text -> text))
            .on("max_running", quota(new Scope(Map.of()), Quota.Measure.JOBS))
            .on(
                "max_user_run",
                quota(Scope.of(Scope.Dimension.USER, Scope.EACH), Quota.Measure.JOBS))
            .on(
                "max_group_run",
                quota(Scope.of(Scope.Dimension.GROUP, Scope.EACH), Quota.Measure.JOBS))
            .on(
                "max_user_queuable",
                quota(Scope.of(Scope.Dimension.USER, Scope.EACH), Quota.Measure.UNFINISHED_JOBS))
            .on("resources_max.*", (site, s) -> ResourceValues.bound(site, Placing.MAXIMUM, s))
            .on(
                "resources_default.*",
                (site, s) -> ResourceValues.jobDefault(site, Site.JOB_DEFAULTS, s))
            .on("acl_host_enable acl_user_enable acl_group_enable", ServerAttributes::accessSwitch)
            .notApplicable(
                "any host that has the MUNGE key may submit",
                "acl_hosts submit_hosts allow_node_submit node_submit_exceptions allow_proxy_user authorized_users")
            .notApplicable(
                "its switch, acl_user_enable or acl_group_enable, decides",
                "acl_users acl_groups acl_group_sloppy acl_logic_or")
            .notApplicable(
                "Slurm adds up the nodes itself", "resources_available.* auto_node_np np_default")
            .rule(
                "server_state total_jobs state_count resources_assigned.* net_counter pbs_version comment license_count",
                Verdict.ONLY_STATE)
            .notApplicable(
                "Slurm's mail is sent by its MailProg",
                "mail_from mail_subject_fmt mail_body_fmt mail_uid sendmail_path no_mail_force email_batch_seconds")
            .notApplicable(
                "a setting of Torque's daemons",
                """
                log_* job_log_* scheduler_iteration node_check_rate node_ping_rate tcp_timeout tcp_incoming_timeout
                job_stat_rate poll_jobs mom_job_sync moab_array_compatible nppcu timeout_for_job_* job_nanny
                note_append_on_error down_on_error job_force_cancel_time job_start_timeout job_sync_timeout
                max_threads min_threads thread_idle_seconds lock_file* accounting_keep_days record_job_*
                display_job_server_suffix job_suffix_alias node_suffix use_jobs_subdirs clone_batch_*
                disable_server_id_check dont_write_nodes_file idle_slot_limit legacy_vmem ghost_* owner_purge
                job_must_report cray_enabled interactive_jobs_can_roam copy_on_rerun pass_cpuclock
                job_full_report_time exit_code_canceled_job extra_resc checkpoint_dir credential_lifetime
                cgroup_per_task default_gpu_mode submit_hosts_only sched_version
                """)
            .dropped(
                "default_node node_pack",
                "Slurm chooses nodes by their Weight",
                "Adjust the weights in slurm.conf.")
            .dropped(
                "job_exclusive_on_use",
                "it is not converted",
                "Add OverSubscribe=EXCLUSIVE to each partition.")
            .on("max_slot_limit", Rules.set(Site.MAX_ARRAY_RUNNING, SettingValues::count))
            .on(
                "automatic_requeue_exit_code",
                (site, s) ->
                    requeueCode = new Sourced<>(SettingValues.integer(s.value()), s.place()));
  }

  void apply(ServerState.Entity server) {
    server.attributes().forEach(attribute -> rules.apply(draft.site(), attribute, draft.ledger()));
  }

  /** Once the queues are known: what the server sets for all of them. */
  void applyToQueues() {
    Sourced<Integer> code = requeueCode;
    if (code != null) {
      draft
          .queues()
          .forEach(
              queue -> queue.set(Queue.REQUEUE_EXIT_CODES, List.of(code.value()), code.origin()));
      draft
          .ledger()
          .ruleIfUnused(
              code.origin(),
              Verdict.dropped("the site's queues are not known", "Set RequeueExit in slurm.conf."));
    }
  }

  private Rules.Action<SettingsDraft<Site>> quota(Scope scope, Quota.Measure measure) {
    return (site, setting) -> limit(scope, measure, setting, draft);
  }

  /** Zero is no limit. */
  static void limit(Scope scope, Quota.Measure measure, Written setting, SiteDraft draft)
      throws BadValue {
    int most = SettingValues.count(setting.value());
    if (most == 0) {
      draft.site().asSlurmDoes(setting.place());
    } else {
      draft.policy().quotas().add(new Quota(scope, measure, most, setting.place()));
    }
  }

  /** Without the hosts, as in {@code ann@head}. */
  static List<String> accounts(String list) {
    return SettingValues.names(list).stream()
        .map(entry -> entry.split("@", -1)[0])
        .distinct()
        .toList();
  }

  private static void counter(SettingsDraft<Site> site, Written setting) throws BadValue {
    site.set(Site.FIRST_JOB_NUMBER, (long) SettingValues.count(setting.value()), setting.place());
  }

  private static void accessSwitch(SettingsDraft<Site> site, Written setting) throws BadValue {
    if (!SettingValues.truth(setting.value())) {
      site.asSlurmDoes(setting.place());
    } else if (setting.name().equalsIgnoreCase("acl_host_enable")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "any host that has the MUNGE key may submit",
                  "Give the key only to the listed hosts, or set AllocNodes on each partition."));
    } else {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "Slurm has no access list for the whole cluster",
                  "With accounting, give associations only to those listed."));
    }
  }
}
