package org.qferry.slurm.admin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.torque.site.Attribute;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.dialects.torque.site.TorqueSite;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.policy.WrittenInForce;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.OldSite;

/** Plans qmgr's commands. They are tried on a Torque server that has just what is in force. */
public final class QmgrPlanner {
  private static final Pattern SETS =
      Pattern.compile("(?:set|unset) ((?:queue|node) \\S+|server) (\\S+).*", Pattern.DOTALL);
  private static final Pattern NAMES_A_QUEUE =
      Pattern.compile("(\\w+) queue (\\S+).*", Pattern.DOTALL);

  private final ClusterSite site;
  private final Site inForce;
  private final ChangePlan plan;
  private final List<String> lines;
  private final SourceFile described;

  /**
   * @param lines as QmgrEditor spells them
   */
  public QmgrPlanner(ClusterSite site, ChangePlan plan, List<String> lines) {
    this.site = site;
    this.inForce = site.site();
    this.plan = plan;
    this.lines = lines;
    List<String> all = new ArrayList<>();
    for (Node node : inForce.nodes()) {
      all.add("create node " + node.name());
      all.addAll(
          ServerSettings.commands(
              QmgrCommand.Target.NODE, node.name(), new ServerSettings(inForce).of(node)));
    }
    all.addAll(WrittenInForce.commandsBetween(Converted.NONE.old(), inForce));
    described = SourceFile.of("qmgr.txt", String.join("\n", all) + "\n");
  }

  /**
   * @param states the changes that come with the commands
   */
  public void plan(Slurm slurm, ConfFolder folder, Optional<OldSite> files, List<SiteChange> states)
      throws IOException, RefusedException {
    Converted before = convert(List.of());
    Converted after = convert(lines);
    refuseWhatSlurmLacks(before, after);
    List<String> unsetting =
        lines.stream()
            .map(SETS::matcher)
            .filter(line -> line.matches() && !line.group(1).startsWith("node"))
            .map(line -> "unset " + line.group(1) + " " + line.group(2))
            .toList();
    new SettingsPlanner(site, plan, before, after, convert(unsetting)).plan(slurm, folder);
    new StatePlanner(site, plan).plan(before.old(), after.old(), states);
    // A partition that scontrol made is in force already, but slurm.conf has yet to hear of it.
    lines.stream()
        .map(NAMES_A_QUEUE::matcher)
        .filter(line -> line.matches() && line.group(1).equals("create"))
        .map(line -> line.group(2))
        .filter(
            name ->
                site.live().policy().partitions().containsKey(name)
                    && after.old().queue(name).isPresent())
        .forEach(plan::partition);
    if (files.isPresent() && site.base().old().has(Site.IN_FORCE)) {
      keepWording(files.get().files(), after.old());
    } else if (site.live().users().isEmpty()
        && !managers(before.old()).equals(managers(after.old()))) {
      throw ChangePlan.refusal(
          "Slurm knows managers and operators only with slurmdbd: sacctmgr modify user NAME set AdminLevel=Operator");
    }
  }

  private static List<List<String>> managers(Site site) {
    return List.of(site.list(Site.MANAGERS), site.list(Site.OPERATORS));
  }

  /**
   * With what the commands cannot say: the nodes' hardware, and how Maui weighed a queue's
   * priority.
   */
  private Converted convert(List<String> commands) throws IOException {
    SiteReading reading = SiteReader.of(List.of(described), commands);
    Site read = reading.site();
    Map<String, Node> known = new HashMap<>();
    inForce.nodes().forEach(node -> known.put(node.name(), node));
    List<Node> nodes =
        read.nodes().stream().map(node -> withHardware(node, known.get(node.name()))).toList();
    Site whole = new Site(read.dialect(), read.settings(), nodes, read.queues());
    if (inForce.has(Policy.WEIGHTS)) {
      whole =
          new Site(
                  read.dialect(),
                  read.settings(),
                  nodes,
                  read.queues().stream().map(QmgrPlanner::weighed).toList())
              .with(Policy.WEIGHTS, inForce.get(Policy.WEIGHTS).orElseThrow(), SlurmPolicy.SLURM);
    }
    return Converted.of(new SiteReading(whole, reading.ledger(), reading.files(), reading.root()));
  }

  private static Node withHardware(Node node, @Nullable Node known) {
    if (known == null) {
      return node.with(Node.STATE, Node.State.DOWN, SlurmPolicy.SLURM);
    }
    Settings<Node> hardware =
        known
            .settings()
            .without(Node.FEATURES)
            .without(Node.GPUS)
            .without(Node.TOPOLOGY)
            .without(Node.PROCESSORS);
    return new Node(node.name(), node.origin(), hardware.overlaidWith(node.settings()));
  }

  private static Queue weighed(Queue queue) {
    Queue plain = new Queue(queue.name(), queue.origin(), queue.settings().without(Queue.TIER));
    return queue
        .sourced(Queue.TIER)
        .map(points -> plain.with(Queue.PRIORITY, points.value(), points.origin()))
        .orElse(plain);
  }

  private static void refuseWhatSlurmLacks(Converted before, Converted after)
      throws RefusedException {
    Set<List<String>> known =
        before.ledger().settings().stream().map(QmgrPlanner::words).collect(Collectors.toSet());
    for (Written setting : after.ledger().settings()) {
      Verdict verdict = after.ledger().verdict(setting);
      if (!setting.place().path().equals(TorqueSite.LIVE_COMMANDS)
          || known.contains(words(setting))
          || setting.value().isEmpty()) {
        continue;
      }
      // Where Slurm counts no memory, a job's own request changes as little as a default does.
      boolean isDropped =
          verdict.fate() == Fate.DROPPED && !verdict.text().equals(Machines.MEMORY_UNKNOWN);
      boolean isIdle =
          verdict.fate() == Fate.NOT_APPLICABLE
              && !setting.name().equals("comment")
              && Stream.of(QmgrCommand.Target.values())
                  .filter(target -> target.name().equalsIgnoreCase(setting.section()))
                  .flatMap(target -> Attribute.named(target, setting.name()).stream())
                  .anyMatch(attribute -> !attribute.hasEffect());
      if (isDropped || isIdle) {
        throw ChangePlan.refusal(
            "Slurm has no place for "
                + setting.name()
                + ": "
                + verdict.text()
                + "."
                + verdict.remedy().map(it -> " " + it).orElse(""));
      }
    }
  }

  private static List<String> words(Written setting) {
    return List.of(setting.section(), setting.subject(), setting.name(), setting.value());
  }

  /**
   * Slurm keeps no trace of a list that is not switched on, of seconds, or of a default for all
   * queues. So the least commands that lead from the old files to the new wording are kept too.
   */
  private void keepWording(List<SourceFile> files, Site after) {
    List<String> all = new ArrayList<>(site.live().commands());
    for (String line : lines) {
      Matcher queue = NAMES_A_QUEUE.matcher(line);
      if (queue.matches()
          && queue.group(1).equals("create")
          && inForce.queue(queue.group(2)).isEmpty()) {
        all.add("delete queue " + queue.group(2));
      }
      all.add(line);
    }
    if (after.is(Site.STOPPED)) {
      after
          .queues()
          .forEach(
              queue ->
                  all.add("set queue " + queue.name() + " started = " + !queue.is(Queue.STOPPED)));
    }
    List<String> least =
        WrittenInForce.commandsBetween(
            SiteReader.of(files).site(), SiteReader.of(files, all).site());
    plan.commands = Optional.of(least).filter(it -> !it.equals(site.live().commands()));
  }
}
