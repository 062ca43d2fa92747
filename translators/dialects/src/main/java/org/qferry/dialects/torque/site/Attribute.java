package org.qferry.dialects.torque.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.QmgrCommand.Target;

/**
 * An attribute of Torque's server, of a queue or of a node.
 *
 * @param name as Torque spells it
 * @param hasEffect false if qferry only keeps it and prints it back
 */
public record Attribute(String name, Kind kind, boolean hasEffect) {
  /** What values it takes. */
  public enum Kind {
    SWITCH,
    NUMBER,
    TEXT,
    LIST,
    /** A value for each resource, as in {@code resources_max.mem}. */
    RESOURCES,
    QUEUE_TYPE,
    READ_ONLY
  }

  /** In the order in which Torque prints them. A name after {@code ~} has no effect. */
  private static final Map<Target, Map<String, Attribute>> TABLES =
      Map.of(
          Target.QUEUE,
              table(
                  """
          QUEUE_TYPE queue_type NUMBER Priority TEXT ~comment LIST ~hostlist SWITCH ~rerunnable
          NUMBER max_queuable max_user_queuable READ_ONLY total_jobs state_count NUMBER ~max_report max_running
          SWITCH acl_host_enable LIST acl_hosts SWITCH acl_user_enable LIST acl_users SWITCH from_route_only
          RESOURCES resources_max resources_min resources_default SWITCH acl_group_enable LIST acl_groups
          SWITCH acl_logic_or acl_group_sloppy READ_ONLY mtime LIST disallowed_types
          TEXT features_required required_login_property SWITCH ~ghost_queue TEXT ~checkpoint_dir ~checkpoint_min
          ~checkpoint_defaults RESOURCES ~resources_available READ_ONLY resources_assigned
          NUMBER kill_delay max_user_run max_group_run keep_completed SWITCH ~is_transit LIST route_destinations
          SWITCH ~alt_router ~route_held_jobs ~route_waiting_jobs NUMBER ~route_retry_time ~route_lifetime
          SWITCH enabled started
          """),
          Target.SERVER,
              table(
                  """
          READ_ONLY server_state SWITCH scheduling NUMBER max_running max_user_run max_group_run
          READ_ONLY total_jobs state_count SWITCH ~acl_host_enable LIST ~acl_hosts SWITCH ~acl_user_enable
          LIST ~acl_users acl_roots managers operators TEXT default_queue NUMBER ~log_events TEXT ~mail_from
          SWITCH query_other_jobs RESOURCES ~resources_available resources_default resources_max
          READ_ONLY resources_assigned NUMBER ~scheduler_iteration ~node_ping_rate ~node_check_rate ~tcp_timeout
          TEXT ~comment ~default_node SWITCH ~node_pack TEXT ~node_suffix NUMBER ~job_stat_rate SWITCH ~poll_jobs
          NUMBER ~log_level SWITCH ~down_on_error ~job_nanny ~owner_purge ~mom_job_sync TEXT mail_domain
          READ_ONLY pbs_version NUMBER kill_delay SWITCH ~acl_logic_or ~acl_group_sloppy NUMBER keep_completed
          LIST ~submit_hosts SWITCH ~allow_node_submit ~allow_proxy_user ~auto_node_np
          NUMBER ~log_file_max_size ~log_file_roll_depth ~log_keep_days next_job_number READ_ONLY net_counter
          LIST ~extra_resc NUMBER ~accounting_keep_days ~clone_batch_size ~clone_batch_delay TEXT ~checkpoint_dir
          SWITCH ~display_job_server_suffix TEXT ~job_suffix_alias ~mail_subject_fmt ~mail_body_fmt
          NUMBER ~np_default ~job_start_timeout ~job_force_cancel_time max_job_array_size ~max_slot_limit
          SWITCH ~record_job_info ~record_job_script NUMBER ~job_log_file_max_size ~job_log_file_roll_depth
          ~job_log_keep_days LIST ~authorized_users NUMBER ~min_threads ~max_threads ~thread_idle_seconds
          SWITCH ~moab_array_compatible ~no_mail_force ~interactive_jobs_can_roam NUMBER max_user_queuable
          ~automatic_requeue_exit_code ~nppcu ~job_sync_timeout SWITCH ~pass_cpuclock ~copy_on_rerun
          ~job_exclusive_on_use ~disable_server_id_check ~dont_write_nodes_file ~use_jobs_subdirs ~legacy_vmem
          NUMBER ~exit_code_canceled_job ~timeout_for_job_delete ~timeout_for_job_requeue ~idle_slot_limit
          ~email_batch_seconds ~tcp_incoming_timeout SWITCH ~note_append_on_error NUMBER max_queuable
          """),
          Target.NODE,
              table(
                  """
          TEXT state ~power_state NUMBER np LIST properties TEXT ~ntype READ_ONLY jobs LIST status TEXT note
          NUMBER ~mom_service_port ~mom_manager_port gpus
          """));

  private static Map<String, Attribute> table(String words) {
    Map<String, Attribute> table = new LinkedHashMap<>();
    Kind kind = Kind.TEXT;
    for (String word : SettingValues.names(words)) {
      if (Character.isUpperCase(word.charAt(1)) && word.charAt(0) != '~') {
        kind = Kind.valueOf(word);
      } else {
        String name = word.replace("~", "");
        table.put(SettingValues.upper(name), new Attribute(name, kind, name.equals(word)));
      }
    }
    return table;
  }

  /** In Torque's order. */
  static Collection<Attribute> all(Target target) {
    return Collections.unmodifiableCollection(requireNonNull(TABLES.get(target)).values());
  }

  /** By a name in any case, with or without a resource after it. */
  public static Optional<Attribute> named(Target target, String name) {
    return Optional.ofNullable(
        requireNonNull(TABLES.get(target)).get(SettingValues.upper(name.split("\\.", 2)[0])));
  }

  /** What follows the dot of {@code resources_max.mem}; empty if there is none. */
  public static String resourceOf(String name) {
    int dot = name.indexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** Its own name, with the resource that {@code typed} has. */
  public String fullName(String typed) {
    return name + (resourceOf(typed).isEmpty() ? "" : "." + resourceOf(typed));
  }

  public static boolean isResource(String resource) {
    return ResourceValues.isKnown(resource);
  }

  /**
   * A value as Torque prints it back: {@code t} is {@code True}. Absent if it is not one of this
   * kind.
   */
  public Optional<String> spell(String resource, String value) {
    try {
      return Optional.of(
          switch (kind) {
            case SWITCH -> SettingValues.truth(value) ? "True" : "False";
            case NUMBER ->
                Integer.toString(
                    name.equals("Priority")
                        ? SettingValues.integer(value)
                        : SettingValues.count(value));
            case LIST -> SettingValues.names(value).stream().distinct().collect(joining(","));
            case RESOURCES -> ResourceValues.spell(resource, value);
            case QUEUE_TYPE ->
                Stream.of("Execution", "Route")
                    .filter(
                        type ->
                            !value.isEmpty()
                                && SettingValues.upper(type).startsWith(SettingValues.upper(value)))
                    .findFirst()
                    .orElseThrow(() -> new BadValue("expected Execution or Route"));
            case TEXT, READ_ONLY -> value;
          });
    } catch (BadValue | SyntaxException unfit) {
      return Optional.empty();
    }
  }
}
