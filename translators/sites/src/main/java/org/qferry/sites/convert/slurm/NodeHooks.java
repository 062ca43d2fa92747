package org.qferry.sites.convert.slurm;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.Machines;

/**
 * The programs that run as root on a node: Torque's prologue, epilogue, scratch and health check.
 */
final class NodeHooks {
  private static final int SECONDS_BETWEEN_CHECKS = 300;

  private final Output out;
  private final Machines machines;
  private final Optional<Sourced<String>> scratch;

  NodeHooks(Output out, Machines machines) {
    this.out = out;
    this.machines = machines;
    this.scratch = ofAllNodes(Node.SCRATCH);
  }

  /** Under which each job has a directory that is named after its old id, $PBS_JOBID. */
  Optional<Sourced<String>> scratch() {
    return scratch;
  }

  void write(Conf conf) {
    Optional<String> directory =
        scratch.map(base -> PlainCommands.quote(base.value()) + "/\"$id\"");
    // Anyone may be able to write beside it, so nothing that is there already is used.
    Optional<String> remove = directory.map(path -> "rm -rf --one-file-system -- " + path + "\n");
    Optional<String> make =
        directory.map(
            path ->
                "mkdir -m 700 -- %s && chown -h \"$SLURM_JOB_UID:$SLURM_JOB_GID\" %s\n"
                    .formatted(path, path));
    hook(
        conf,
        "Prolog",
        Site.PROLOG,
        remove.orElse("")
            + make.orElse("")
            + (out.site().has(Site.PROLOG) ? "torque_hook prologue ''\n" : "exit 0\n"));
    hook(
        conf,
        "Epilog",
        Site.EPILOG,
        (out.site().has(Site.EPILOG) ? "after=$status torque_hook epilogue '' '' ''\n" : "")
            + remove.orElse("")
            + "exit 0 # Torque let it fail; Slurm would drain the node\n");
    ofAllNodes(Node.HEALTH_CHECK).ifPresent(check -> healthCheck(conf, check));
  }

  private void hook(Conf conf, String key, Key<Site, String> own, String commands) {
    Optional<Sourced<String>> path = out.site().sourced(own);
    if (path.isEmpty() && scratch.isEmpty()) {
      return;
    }
    String name = key.toLowerCase(Locale.ROOT);
    out.add(
        NewFile.program(
            name,
            "runs on each node of a job",
            Templates.text("job-hook.sh") + oldNames() + commands));
    conf.set(
        key,
        InstallFiles.DIRECTORY + name,
        Stream.of(path, scratch)
            .flatMap(Optional::stream)
            .map(Sourced::origin)
            .toArray(Origin[]::new));
    path.ifPresent(script -> copy(name + "ue", script));
  }

  /** Sets $id from $number, as the end of Torque's ids. */
  static String id(Site site) {
    return "id=$number."
        + PlainCommands.quote(site.get(Site.SERVER_NAME).orElse("localhost"))
        + "\n";
  }

  private String oldNames() {
    return id(out.site())
        + out.site().queues().stream()
            .map(Queue::name)
            .filter(name -> !SlurmNames.partition(name).equals(name))
            .map(
                name ->
                    "[[ $queue != %s ]] || queue=%s\n"
                        .formatted(SlurmNames.partition(name), PlainCommands.quote(name)))
            .collect(joining());
  }

  private void copy(String name, Sourced<String> path) {
    SourceFile script =
        out.reading().files().all().stream()
            .filter(file -> file.path().equals(path.value()))
            .findAny()
            .orElseThrow();
    out.add(new NewFile(name, "the site's own, unchanged", script.bytes(), true));
    out.ledger()
        .rule(
            path.origin(),
            Verdict.approximated(
                    "its output is discarded, and its arguments for the session, limits and use are empty"
                        + (name.equals("prologue") ? "; if it fails, the node is drained" : ""),
                    Verdict.Outcome.HOOK_ARGUMENTS)
                .withRemedy("Check it for calls to Torque's commands and files."));
  }

  private void healthCheck(Conf conf, Sourced<String> check) {
    out.add(
        NewFile.program(
            "health-check",
            "drains a node that fails the site's check",
            Templates.text("health-check")
                + "watch /bin/sh -c "
                + PlainCommands.quote(check.value())
                + "\n"));
    conf.set("HealthCheckProgram", InstallFiles.DIRECTORY + "health-check", check.origin());
    conf.set("HealthCheckInterval", SECONDS_BETWEEN_CHECKS);
    out.approximated(
        check.origin(),
        "it runs every five minutes, not around jobs, and a node is drained for as long as it prints ERROR");
  }

  /** Slurm has one setting for all nodes. */
  private Optional<Sourced<String>> ofAllNodes(Key<Node, String> key) {
    List<Sourced<String>> set =
        machines.all().stream().flatMap(node -> node.sourced(key).stream()).toList();
    if (set.size() == machines.all().size()
        && set.stream().map(Sourced::value).distinct().count() == 1) {
      set.forEach(each -> out.ledger().follows(each.origin(), set.get(0).origin()));
      return Optional.of(set.get(0));
    }
    set.forEach(
        each ->
            out.dropped(
                each.origin(),
                "it is not the same on all nodes, and Slurm has one setting for them",
                "Make it the same, and convert again."));
    return Optional.empty();
  }
}
