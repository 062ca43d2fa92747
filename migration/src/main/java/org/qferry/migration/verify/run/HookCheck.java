package org.qferry.migration.verify.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.migration.verify.check.Difference;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

/**
 * Compares what the site's own programs were told, and how they ended. The hooks that convert
 * writes note that for verify's jobs, as {@code NAME|STATUS|LAST LINE PRINTED|ARGUMENT...}.
 */
final class HookCheck {
  /** Only the hooks that take notes have this in them. */
  private static final String MARK = "qferry verify";

  private static final List<String> OF_PROLOGUE =
      List.of("job id", "user", "group", "job name", "limits", "queue", "account");
  private static final List<String> OF_EPILOGUE =
      List.of(
          "job id",
          "user",
          "group",
          "job name",
          "session",
          "limits",
          "use",
          "queue",
          "account",
          "exit status");

  private final Site site;
  private final LiveCluster cluster;
  private final TinyJobs jobs;
  private final Differences differences;

  /**
   * One of the old site's programs.
   *
   * @param name as the notes have it
   * @param setting what calls it in Slurm
   * @param words by which a file that calls it would name it
   */
  private record Hook(String name, String setting, String words, Origin origin) {}

  HookCheck(Site site, LiveCluster cluster, TinyJobs jobs, Differences differences) {
    this.site = site;
    this.cluster = cluster;
    this.jobs = jobs;
    this.differences = differences;
  }

  /** Returns false if what comes before the job has failed, so that it did not run. */
  boolean check(Visit visit) {
    if (visit.end().isHeld()) {
      differences.add(
          sighting(
              visit,
              site.origin(Site.PROLOG).stream().toList(),
              "Prolog",
              "the job runs",
              "the job is " + visit.end().words() + "; see whether the node is drained"));
      jobs.stop("the Prolog fails");
      return false;
    } else if (visit.facts().isEmpty() && visit.notes().isEmpty()) {
      // Nothing comes back from that node, which is no fault of the hooks.
      return true;
    } else if (Profiles.of(site.dialect().orElseThrow()).has(Trait.LEGACY)) {
      if (!checkTorque(visit, Site.PROLOG, "Prolog", OF_PROLOGUE)) {
        jobs.stop("the prologue fails");
        return false;
      }
      checkTorque(visit, Site.EPILOG, "Epilog", OF_EPILOGUE);
    } else if (site.has(Site.PROLOG) || site.has(Site.EPILOG)) {
      differences.untried("Whether the old Slurm's own Prolog and Epilog run.");
    }
    // The wrapper of an old command's job runs the queue's commands itself.
    if (!visit.job().byOldCommand()) {
      if (!checkQueue(visit, Queue.BEFORE_COMMAND, "queue-prolog", "TaskProlog")) {
        return false;
      }
      checkQueue(visit, Queue.AFTER_COMMAND, "queue-epilog", "TaskEpilog");
    }
    return true;
  }

  private boolean checkTorque(
      Visit visit, Key<Site, String> key, String setting, List<String> meanings) {
    String name = setting.toLowerCase(Locale.ROOT) + "ue";
    Optional<Hook> hook = site.origin(key).map(origin -> new Hook(name, setting, name, origin));
    Optional<List<String>> note = hook.flatMap(it -> note(it, visit));
    note.ifPresent(
        it -> compareArguments(hook.orElseThrow(), visit, it.subList(3, it.size()), meanings));
    return note.map(it -> succeeded(hook.orElseThrow(), visit, it)).orElse(true);
  }

  private boolean checkQueue(Visit visit, Key<Queue, String> key, String name, String setting) {
    Optional<Sourced<String>> command =
        site.queue(visit.job().old().queue()).flatMap(queue -> queue.sourced(key));
    if (command.isEmpty()) {
      return true;
    }
    Hook hook = new Hook(name, setting, command.get().value(), command.get().origin());
    Optional<List<String>> note = note(hook, visit);
    String words = "runs, as LSB_JOBID|LSB_QUEUE|command: ";
    String before = words + "NUMBER|" + visit.job().old().queue() + "|" + hook.words();
    note.map(it -> String.join("|", it.subList(3, it.size())))
        .map(it -> words + it.replaceFirst("^" + visit.number() + "\\|", "NUMBER|"))
        .filter(after -> !after.equals(before))
        .ifPresent(after -> differences.add(sighting(hook, visit, before, after)));
    return note.map(it -> succeeded(hook, visit, it)).orElse(true);
  }

  /** Absent if the hook has left none, which is then reported. */
  private Optional<List<String>> note(Hook hook, Visit visit) {
    Optional<List<String>> note =
        visit.notes().stream()
            .map(line -> List.of(line.split("\\|", -1)))
            .filter(fields -> fields.size() >= 3 && fields.get(0).equals(hook.name()))
            .reduce((earlier, later) -> later);
    if (note.isEmpty() && isCalledUnseen(hook)) {
      differences.untried(
          "Whether %s runs %s: it takes no notes for verify, as the one that convert writes does."
              .formatted(cluster.setting(hook.setting()), hook.words()));
    } else if (note.isEmpty()) {
      differences.add(
          sighting(hook, visit, "runs " + hook.words(), "does not run " + hook.words()));
    }
    return note;
  }

  /** Slurm's hook is the admin's own and names the old one, or this host has no copy of it. */
  private boolean isCalledUnseen(Hook hook) {
    String path = cluster.setting(hook.setting());
    try {
      String text = path.startsWith("/") ? Files.readString(Path.of(path), ISO_8859_1) : "";
      return text.contains(hook.words()) && !text.contains(MARK) && !path.endsWith(hook.words());
    } catch (IOException e) {
      return true;
    }
  }

  private boolean succeeded(Hook hook, Visit visit, List<String> note) {
    if (note.get(1).equals("0")) {
      return true;
    }
    String said = note.get(2).isEmpty() ? "" : ": " + note.get(2);
    differences.add(
        sighting(
            hook,
            visit,
            "runs " + hook.words(),
            "it fails there with status " + note.get(1) + said));
    return false;
  }

  private void compareArguments(Hook hook, Visit visit, List<String> given, List<String> meanings) {
    PinnedJob job = visit.job();
    Map<String, String> known =
        Map.of(
            "job id", visit.number() + "." + site.get(Site.SERVER_NAME).orElse("localhost"),
            "user", job.user().user(),
            "group", job.user().group(),
            "job name", jobs.name(),
            "queue", job.old().queue(),
            "account", job.old().request().get(Labels.ACCOUNT).orElse(""),
            "exit status", Integer.toString(Visitor.EXIT_STATUS));
    List<String> empty = new ArrayList<>();
    for (int at = 0; at < meanings.size(); at++) {
      String wanted = known.get(meanings.get(at));
      String got = at < given.size() ? given.get(at) : "";
      String what = "$%d, the %s".formatted(at + 1, meanings.get(at));
      if (wanted == null && got.isEmpty()) {
        empty.add(what);
      } else if (wanted != null && !wanted.equals(got) && !visit.facts().isEmpty()) {
        UnaryOperator<String> words =
            value ->
                "the %s gets '%s' as %s"
                    .formatted(
                        hook.name(), value.replace(Long.toString(visit.number()), "NUMBER"), what);
        differences.add(sighting(hook, visit, words.apply(wanted), words.apply(got)));
      }
    }
    if (!empty.isEmpty()) {
      differences.add(
          sighting(
              hook,
              visit,
              "the " + hook.name() + " gets all its arguments",
              "these are empty: " + String.join("; ", empty)),
          Verdict.Outcome.HOOK_ARGUMENTS);
    }
  }

  private Differences.Sighting sighting(Hook hook, Visit visit, String before, String after) {
    return sighting(visit, List.of(hook.origin()), hook.setting(), before, after);
  }

  private Differences.Sighting sighting(
      Visit visit, List<Origin> rules, String setting, String before, String after) {
    return new Differences.Sighting(
        Difference.Area.HOOKS,
        visit.job().subject(),
        rules,
        Optional.of(jobs.example(List.of(visit.job()))),
        before,
        after,
        differences.ofSetting(setting));
  }
}
