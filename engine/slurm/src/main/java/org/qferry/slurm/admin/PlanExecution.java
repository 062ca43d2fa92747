package org.qferry.slurm.admin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.NoAnswerException;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.conf.SiteTableEditor;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.site.SiteQueries;
import org.qferry.slurm.site.TableQuery;

/**
 * Carries a plan out, whole or not at all. The files make a change last, and scontrol puts it into
 * force. slurmctld is reconfigured only for what scontrol cannot set.
 */
public final class PlanExecution {
  private static final Duration FOR_A_PING = Duration.ofSeconds(3);
  static final String RECONFIGURE = "scontrol reconfigure";
  static final String RESTART =
      "copy slurm.conf to every host, and restart slurmctld and each slurmd";
  public static final Duration FOR_SLURMDBD = Duration.ofMinutes(1);

  /** What sacctmgr says when the work is done already. */
  private static final Pattern NOTHING_TO_DO =
      Pattern.compile("Nothing modified|Nothing new added|[Aa]lready exist|Data has not changed");

  private final Slurm slurm;
  private final ClusterSite site;
  private final Config config;
  private final ConfFolder folder;
  private final ChangePlan plan;
  private final PlanCheck check;
  private final ControllerState before;
  private final Map<Path, String> texts = new LinkedHashMap<>();
  private final Map<Path, Optional<String>> replaced = new LinkedHashMap<>();
  private final Deque<List<String>> undoing = new ArrayDeque<>();
  private ControllerState wanted;
  private Set<String> nodesInConf = Set.of();
  private boolean hasUpdated;
  private boolean hasReconfigured;

  public PlanExecution(Slurm slurm, ClusterSite site, ConfFolder folder, ChangePlan plan) {
    this.slurm = slurm;
    this.site = site;
    this.config = site.config();
    this.folder = folder;
    this.plan = plan;
    this.check = new PlanCheck(slurm, site, plan);
    before =
        ControllerState.of(site.live().policy().partitions(), site.live().nodes().orElseThrow());
    wanted = before;
  }

  public void run() throws IOException, RefusedException {
    if (slurm.isDryRun()) {
      slurm.caller().show(Bytes.of(steps().stripIndent().strip() + "\n"));
      return;
    }
    try {
      prepare();
      change();
      check.run(wanted, plan.editsConf() ? current() : before, hasReconfigured);
    } catch (IOException | RefusedException e) {
      String why =
          e instanceof RefusedException refused
              ? refused.refusal().describe()
              : Failures.describe(e);
      String outcome = undo();
      if (e instanceof NoAnswerException silence && replaced.isEmpty() && undoing.isEmpty()) {
        throw silence;
      } else if (why.matches(".*(Invalid user id|Access/permission denied).*")) {
        throw new RefusedException(new Refusal.NotAManager());
      }
      String steps = steps();
      throw ChangePlan.refusal(
          why
              + ". "
              + outcome
              + (steps.isEmpty()
                  ? ""
                  : " To make the change by hand, on " + config.controller() + ":" + steps));
    }
    awaitResumedNodes();
  }

  /**
   * Slurm takes a resumed node for silent until it has answered a ping, and the next pbsnodes would
   * show it as down. One that is down indeed costs the whole wait.
   */
  private void awaitResumedNodes() throws IOException {
    if (!plan.resumedNodes.isEmpty()) {
      long end = System.nanoTime() + FOR_A_PING.toNanos();
      String nodes = "--nodes=" + String.join(",", plan.resumedNodes);
      slurm.persist(
          () -> slurm.ask("sinfo", "--all", "--noheader", nodes, "--format=%T"),
          states -> states.contains("*") && System.nanoTime() < end);
    }
  }

  private String steps() {
    return plan.steps(
        config.file(), changesHardware() && !config.isAtLeast("23.11") ? RESTART : RECONFIGURE);
  }

  private boolean changesHardware() {
    return !plan.removedNodes.isEmpty()
        || plan.nodes.entrySet().stream()
            .anyMatch(
                node ->
                    !before.features().containsKey(node.getKey())
                        || !node.getValue().keySet().equals(Set.of("Features")));
  }

  /** Works out the new files, and changes nothing. */
  private void prepare() throws IOException, RefusedException {
    if (changesHardware() && !config.isAtLeast("23.11")) {
      throw ChangePlan.refusal(
          "before 23.11, Slurm must be restarted to add, remove or resize a node");
    }
    boolean needsConf =
        plan.editsConf()
            || plan.resumedNodes.stream()
                .anyMatch(
                    name ->
                        !folder.hasConf()
                            && ConfEdits.startsOutOfService(
                                site.base().nodes().getOrDefault(name, Map.of())));
    if (folder.hasConf() && (needsConf || !plan.resumedNodes.isEmpty())) {
      ConfFiles files = folder.load();
      new ConfEdits(files, plan, site.live()).make();
      texts.putAll(files.edited());
      wanted = wantedState(files);
      nodesInConf = files.all(ConfFiles.NODE).keySet();
    }
    if (!plan.table.isEmpty() && site.live().policy().table().isEmpty()) {
      throw ChangePlan.refusal(
          "Slurm has no job_submit.lua from qferry convert, which this needs, with JobSubmitPlugins=lua");
    }
    String enrolling = plan.ofNewcomers.isEmpty() ? "" : folder.readIfThere(NewcomersLimit.SCRIPT);
    if (!enrolling.isEmpty()) {
      for (NewcomersLimit limit : plan.ofNewcomers) {
        texts.compute(
            folder.file(NewcomersLimit.SCRIPT),
            (file, text) -> limit.into(text == null ? enrolling : text));
      }
    }
    if (needsConf || !texts.isEmpty() || !plan.table.isEmpty() || plan.commands.isPresent()) {
      Optional<String> why = folder.whyNotControllers(slurm);
      if (why.isPresent()) {
        throw ChangePlan.refusal(
            why.get() + ", so run this command as a manager on " + config.controller());
      }
    }
    if (!plan.table.isEmpty()) {
      texts.put(folder.file(SiteTable.FILE), editedScript());
    }
    plan.commands.ifPresent(
        lines ->
            texts.put(folder.file(TableQuery.COMMANDS), Bytes.of(TableQuery.json(lines)).raw()));
  }

  private String editedScript() throws IOException {
    Path file = folder.file(SiteTable.FILE);
    String script = ConfFolder.read(file);
    try {
      if (SiteTable.in(script).isEmpty()) {
        throw new IOException(file + " has lost the comments that mark its table");
      }
      for (Map.Entry<List<String>, Optional<LuaValue>> entry : plan.table.entrySet()) {
        if (entry.getValue().isPresent() && !SiteTable.isHeeded(entry.getKey(), script)) {
          throw new IOException(
              "the code of "
                  + file
                  + " is too old for "
                  + SiteTable.describe(entry.getKey())
                  + "; run qferry convert again, and install what it writes");
        }
        script = SiteTableEditor.set(script, entry.getKey(), entry.getValue());
      }
      return script;
    } catch (SyntaxException e) {
      throw new IOException(
          "the table of " + file + " holds more than constants (" + e.getMessage() + ")", e);
    }
  }

  /** The running state, with the planned keys as the files now have them. */
  private ControllerState wantedState(ConfFiles files) {
    Map<String, Map<String, String>> inConf = files.all(ConfFiles.PARTITION);
    Map<String, Map<String, String>> partitions = new LinkedHashMap<>(before.partitions());
    partitions.keySet().removeAll(plan.removedPartitions);
    plan.partitions.forEach(
        (name, planned) -> {
          Map<String, String> written = requireNonNull(inConf.get(name));
          Map<String, String> keys = ConfValues.keys();
          keys.putAll(partitions.getOrDefault(name, written));
          planned.keySet().forEach(key -> keys.put(key, written.getOrDefault(key, "")));
          partitions.put(name, keys);
        });
    Map<String, String> features = new LinkedHashMap<>(before.features());
    plan.nodes.forEach(
        (name, keys) ->
            features.put(name, keys.getOrDefault("Features", features.getOrDefault(name, ""))));
    return new ControllerState(partitions, features);
  }

  private void change() throws IOException, RefusedException {
    give(plan.ofDatabase);
    // A job must not be made to ask for a licence before there is one.
    Predicate<Path> comesLast =
        file -> file.endsWith(SiteTable.FILE) && plan.cluster.containsKey("Licenses");
    write(comesLast.negate());
    hasUpdated = plan.editsConf();
    if (!changesHardware()) {
      for (String name : plan.removedPartitions) {
        if (before.partitions().containsKey(name)) {
          order(List.of("scontrol", "delete", "PartitionName=" + name));
        }
      }
      bring(before, wanted);
    }
    if (needsReconfigure()) {
      reconfigure();
      bring(current(), wanted);
    }
    write(comesLast);
    give(plan.ofController);
  }

  private boolean needsReconfigure() {
    return changesHardware()
        || !check.clusterDifferences(config).isEmpty()
        || plan.partitions.entrySet().stream()
            .anyMatch(
                partition ->
                    !ConfValues.OF_PARTITION.keySet().containsAll(partition.getValue().keySet())
                        || ("".equals(partition.getValue().get("DefaultTime"))
                            && !site.live()
                                .policy()
                                .setting(partition.getKey(), "DefaultTime")
                                .isEmpty()));
  }

  /** Before 23.11, slurmctld dies if the file that it reads again has other nodes than it has. */
  private void reconfigure() throws IOException, RefusedException {
    if (!config.isAtLeast("23.11") && !check.runningNodes().keySet().equals(nodesInConf)) {
      throw ChangePlan.refusal(
          "slurm.conf has other nodes than slurmctld, which must be restarted first");
    }
    hasReconfigured = true;
    order(List.of("scontrol", "reconfigure"));
  }

  private void bring(ControllerState from, ControllerState to)
      throws IOException, RefusedException {
    for (List<String> command : from.commandsFor(to, !changesHardware())) {
      order(command);
    }
  }

  private ControllerState current() throws IOException {
    return ControllerState.of(
        SiteQueries.partitions(slurm, config).orElseThrow(),
        SiteQueries.nodes(slurm, config).orElseThrow());
  }

  private void write(Predicate<Path> chosen) throws IOException {
    for (Map.Entry<Path, String> file : texts.entrySet()) {
      Optional<String> old =
          Files.exists(file.getKey())
              ? Optional.of(ConfFolder.read(file.getKey()))
              : Optional.empty();
      if (chosen.test(file.getKey()) && !old.equals(Optional.of(file.getValue()))) {
        folder.write(file.getKey(), file.getValue());
        replaced.put(file.getKey(), old);
      }
    }
  }

  private void give(List<ChangePlan.Order> orders) throws IOException, RefusedException {
    for (ChangePlan.Order order : orders) {
      if (order(order.words()) && !order.undo().isEmpty()) {
        undoing.push(order.undo());
      }
    }
  }

  /** Returns whether it changed anything. */
  private boolean order(List<String> words) throws IOException, RefusedException {
    Answer answer = slurm.order(words);
    if (!answer.succeeded()
        && !NOTHING_TO_DO.matcher(answer.text() + answer.result().stderr()).find()) {
      throw ChangePlan.refusal("Slurm does not take it (" + answer.cause() + ")");
    }
    return answer.succeeded();
  }

  /** Returns a sentence on how that went. */
  private String undo() {
    try {
      for (Map.Entry<Path, Optional<String>> file : replaced.entrySet()) {
        if (file.getValue().isPresent()) {
          folder.write(file.getKey(), file.getValue().get());
        } else {
          Files.delete(file.getKey());
        }
      }
      if (hasReconfigured) {
        order(List.of("scontrol", "reconfigure"));
      }
      if (hasUpdated) {
        ControllerState now = current();
        for (String name : plan.partitions.keySet()) {
          if (now.partitions().containsKey(name) && !before.partitions().containsKey(name)) {
            order(List.of("scontrol", "delete", "PartitionName=" + name));
          }
        }
        bring(now, before);
      }
      for (List<String> command : undoing) {
        order(command);
      }
      return "Nothing is changed.";
    } catch (IOException | RefusedException e) {
      return "A part of the change may be in force, since it could not be undone ("
          + e.getMessage()
          + ").";
    }
  }
}
