package org.qferry.dialects.torque.site;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.KeywordLine;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/**
 * Reads the moms' config files. One whose path names a node is that node's; one called only
 * "config" is that of all the others.
 */
final class MomConfigs {
  private static final Pattern SHARED_NAME =
      Pattern.compile("(?i)((pbs[-_.]?)?mom([-_.]?priv)?[-_.])?(config|conf|cfg)(\\.txt)?");
  private static final Pattern AFFIXES =
      Pattern.compile("(?i)^((mom|config)[-_.])+|([-_.](mom|config|conf|cfg|txt))+$");

  private static final Rules<SettingsDraft<Node>> RULES =
      new Rules<SettingsDraft<Node>>("a mom")
          .on("arch", Rules.set(Node.ARCH, MomConfigs::constant))
          .on(
              "ncpus",
              (node, s) -> node.offer(Node.CPUS, SettingValues.perNode(s.value()), s.place()))
          .on("$max_physical_memory", MomConfigs::memoryCap)
          .notApplicable(
              "Slurm writes a job's output in place, and copies nothing",
              "$usecp $rcpcmd $spool_as_final_name $nospool_dir_list $use_smt")
          .notApplicable(
              "a setting of Torque's daemons",
              """
              $pbsserver $pbsclient $clienthost $serverhost $restricted $log* $check_poll_time $timeout
              $status_update_time $prologalarm $remote_reconfig $mom_host $alias_server_name
              $max_conn_timeout_micro_sec $max_join_job_wait_time $resend_join_job_wait_time
              $max_updates_before_sending $mom_hierarchy_retry_time $thread_unlink_calls $rpp_throttle
              $enablemomrestart $reduce_prolog_checks $force_overwrite $xauthpath $attempt_to_make_dir
              $job_exit_wait_time $ext_pwd_retry $jobdirectory_sticky $varattr $configversion $exec_with_exec
              $node_check_interval $down_on_error $source_login_* $job_oom_score_adjust $mom_oom_immunize
              $cuda_visible_devices $sourcelogin* $presetup_prologue $node_check_on_job_* $preexec
              """)
          .on("$node_check_script", Rules.set(Node.HEALTH_CHECK, MomConfigs::path))
          .on("$tmpdir", Rules.set(Node.SCRATCH, MomConfigs::path))
          .dropped(
              "$ideal_load $max_load $auto_ideal_load $auto_max_load",
              "Slurm counts CPUs, and does not look at load",
              "Confine jobs to their CPUs with TaskPlugin=task/cgroup.")
          .dropped(
              "size", "the file system's size is not known", "Set TmpFS, and each node's TmpDisk.")
          .dropped(
              "$cputmult $wallmult",
              "Slurm does not scale times by a node's speed",
              "Give slower nodes a partition with longer limits.")
          .dropped(
              "$ignwalltime $igncput $ignmem $ignvmem",
              "Slurm enforces limits alike on all nodes",
              "See OverTimeLimit and cgroup.conf.")
          .dropped(
              "$job_output_file_umask $job_starter $job_starter_run_privileged $reject_job_submission",
              "Slurm has no such setting for a node",
              "Use a TaskProlog or job_submit.lua.")
          .dropped(
              "$checkpoint* $restart_script $remote_checkpoint_dirs",
              "Slurm does not checkpoint jobs",
              "Have jobs checkpoint themselves, with DMTCP for one.");

  private MomConfigs() {}

  static void read(List<SourceFile> files, SiteDraft draft) {
    Set<SettingsDraft<Node>> configured = new HashSet<>();
    List<SourceFile> rest = new ArrayList<>();
    for (SourceFile file : files) {
      Optional<SettingsDraft<Node>> owner = owner(file, draft);
      owner.ifPresent(configured::add);
      owner.ifPresentOrElse(
          node -> apply(file, node.name(), List.of(node), draft), () -> rest.add(file));
    }
    List<SettingsDraft<Node>> others =
        draft.nodes().stream().filter(node -> !configured.contains(node)).toList();
    List<SourceFile> shared =
        rest.stream()
            .filter(file -> SHARED_NAME.matcher(SiteFiles.baseName(file.path())).matches())
            .toList();
    for (SourceFile file : rest) {
      apply(file, "", shared.equals(List.of(file)) ? others : List.of(), draft);
    }
  }

  private static Optional<SettingsDraft<Node>> owner(SourceFile file, SiteDraft draft) {
    List<String> parts = new ArrayList<>(List.of(file.path().split("/")));
    Collections.reverse(parts);
    return parts.stream()
        .filter(part -> !part.equals("mom_priv"))
        .limit(2)
        .flatMap(part -> draft.findNode(AFFIXES.matcher(part).replaceAll("")).stream())
        .findFirst();
  }

  private static void apply(
      SourceFile file, String subject, List<SettingsDraft<Node>> nodes, SiteDraft draft) {
    Ledger ledger = draft.ledger();
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED, " ")) {
      Optional<KeywordLine> row = line.parse(KeywordLine::parse, ledger);
      if (row.isEmpty()) {
        continue;
      }
      Written setting =
          ledger.enter(
              "mom", subject, row.get().name().text(), row.get().value().text(), line.span());
      // With no node to take it, a setting is still checked and ruled on.
      List<SettingsDraft<Node>> targets =
          nodes.isEmpty() ? List.of(new SettingsDraft<>("", setting.place(), ledger)) : nodes;
      for (SettingsDraft<Node> node : targets) {
        if (setting.name().startsWith("$") || RULES.knows(setting.name())) {
          RULES.apply(node, setting, ledger);
        } else {
          Rules.attempt(MomConfigs::staticResource, node, setting, ledger);
        }
      }
      if (nodes.isEmpty()) {
        ledger.ruleIfUnused(
            setting.place(),
            Verdict.dropped(
                "it is not known which node this file is from",
                "Call it mom/NODE.config, after one of the site's nodes."));
      }
    }
  }

  private static void staticResource(SettingsDraft<Node> node, Written setting) throws BadValue {
    if (setting.value().startsWith("!")) {
      node.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "Slurm does not run a command to learn a node's resources",
                  "Declare a fixed count as a Gres."));
    } else if (setting.value().matches("[0-9]+")) {
      node.put(
          Node.COUNTED,
          setting.name(),
          (long) SettingValues.count(setting.value()),
          setting.place());
    } else {
      node.put(Node.FACTS, setting.name(), constant(setting.value()), setting.place());
    }
  }

  private static String path(String text) throws BadValue {
    if (!text.matches("/+[^/].*")) {
      throw new BadValue("expected an absolute path");
    }
    return text;
  }

  private static String constant(String text) throws BadValue {
    if (text.isEmpty() || text.startsWith("!")) {
      throw new BadValue("expected a word; qferry runs no commands");
    }
    return text;
  }

  private static void memoryCap(SettingsDraft<Node> node, Written setting) throws SyntaxException {
    node.lower(Node.MEMORY, TorqueValues.size(setting.value()), setting.place());
  }
}
