package org.qferry.local.launch;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.dialects.slurm.SlurmVariables;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Run;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Site;
import org.qferry.model.text.English;

/** Writes what a job's supervisor and wrapper are to find in its spool. */
final class SpoolContents {
  private final LaunchSetup setup;
  private final Site site;
  private final Job job;
  private final Run run;

  SpoolContents(LaunchSetup setup, Site site, Job job) {
    this.setup = setup;
    this.site = site;
    this.job = job;
    this.run = job.run().orElseThrow();
  }

  void writeTo(Spool spool, Payload payload) throws IOException {
    Bytes wrapper = JobWrapper.write(job, payload, site, JobRunner.mailer(site));
    Map<String, Bytes> serverFiles =
        new HashMap<>(Map.of("orders", Bytes.of(orders(payload)), "lock", Bytes.EMPTY));
    if (site.has(Site.PROLOG) || site.has(Site.EPILOG)) {
      serverFiles.put("hooks", hooks());
    }
    if (payload.followed()) {
      serverFiles.put("followed", Bytes.EMPTY);
    }
    spool.create(
        Map.of(
            "script",
            payload.script(),
            "wrapper",
            wrapper,
            "environment",
            environment(spool, payload).block()),
        serverFiles,
        setup.isRoot() ? Optional.of(job.owner()) : Optional.empty());
  }

  /** See {@code orders.c}. */
  private String orders(Payload payload) {
    KillSequence killSequence = JobWrapper.killSequence(job, site);
    Allocation.Share share = run.allocation().nodes().get(0);
    StringJoiner orders = new StringJoiner("\n", "", "\n");
    orders
        .add("on-cancel " + steps(killSequence.onCancel()))
        .add("on-limit " + steps(killSequence.onTimeLimit()));
    if (setup.isRoot()) {
      orders.add("user " + job.owner().uid() + " " + job.owner().gid() + " " + job.owner().user());
      // The supervisor takes any group on trust, with root's rights.
      job.request()
          .get(Labels.GROUP)
          .filter(job.owner().groups()::contains)
          .ifPresent(group -> orders.add("group " + group));
    }
    if (setup.ownCpus().isPresent()) {
      List<Integer> systemIds = setup.ownCpus().get();
      orders.add(
          share.cpuIds().stream()
              // A manager may give this machine more slots than it has CPUs.
              .map(id -> systemIds.get(id % systemIds.size()).toString())
              .collect(joining(" ", "cpus ", "")));
      orders.add("memory " + (killSequence.enforcesMemory() ? share.memory().kilobytes() : 0));
    } else if (setup.isRoot()
        && share.node().matches("[\\w.-]{1,64}")
        // X clients look the display's cookie up under the host's name, so that must stay.
        && !job.request().is(Launch.FORWARD_X11)) {
      orders.add("host " + share.node());
    }
    job.request()
        .get(Launch.INTERACTIVE)
        .ifPresent(how -> orders.add("attach " + how.name().toLowerCase(Locale.ROOT)));
    job.request()
        .get(Limits.WARNING_SIGNAL)
        .ifPresent(
            warning ->
                orders.add(
                    "warning %d %d %s"
                        .formatted(
                            warning.signal().number(),
                            warning.before().toMillis(),
                            English.of(warning.recipients()))));
    if (JobWrapper.spoolsOutput(job.request(), payload)) {
      orders.add("spool-output");
    }
    Orders.toCatchUp(job, List.of()).forEach(orders::add);
    return orders.toString();
  }

  private static String steps(List<KillSequence.Step> steps) {
    return steps.stream()
        .map(step -> step.signal().number() + " " + step.patience().toMillis())
        .collect(joining(" "));
  }

  private Environment environment(Spool spool, Payload payload) {
    Environment inherited = payload.environment();
    if (inherited.get("QFERRY_SPOOL").isPresent()) {
      inherited = inherited.keeping(name -> !SlurmVariables.describesOneJob(name));
    }
    List<Allocation.Share> shares = run.allocation().nodes();
    return inherited
        .overlaidWith(SlurmVariables.of(job, run, site))
        .overlaidWith(
            Environment.of(
                Map.of(
                    "QFERRY_HOME", setup.home().toString(),
                    "QFERRY_PATH", setup.commandPath().apply(job.request().dialect()),
                    "QFERRY_SPOOL", spool.directory().toString(),
                    "QFERRY_JOB_NUMBER", Long.toString(job.id().number()),
                    "QFERRY_JOB_INDEX",
                        job.id().index().stream().mapToObj(Integer::toString).collect(joining()),
                    "QFERRY_STARTED", Long.toString(run.started().getEpochSecond()),
                    "QFERRY_SLOTS",
                        shares.stream()
                            .map(share -> share.node() + " " + share.tasks())
                            .collect(joining(" ")),
                    "QFERRY_GPUS",
                        shares.stream()
                            .flatMap(
                                share -> share.gpus().stream().map(gpu -> share.node() + " " + gpu))
                            .collect(joining(" ")))));
  }

  /** Hooks run with the server's rights, so they get Slurm's variables and none of the user's. */
  private Bytes hooks() {
    return new ShellScript()
        .set("prolog", site.get(Site.PROLOG))
        .set("epilog", site.get(Site.EPILOG))
        .setArray("variables", SlurmVariables.of(job, run, site).entries().stream())
        .set("torque", Profiles.has(site, Trait.HOOKS_TAKE_ARGUMENTS))
        .set("id", job.id() + "." + site.get(Site.SERVER_NAME).orElseThrow())
        .set("user", job.owner().user())
        .set("group", job.request().get(Labels.GROUP).orElse(job.owner().group()))
        .set("name", job.request().name())
        .set("queue", run.queue())
        .set("account", job.request().get(Labels.ACCOUNT))
        .set(
            "limits",
            run.timeLimit()
                .map(
                    limit ->
                        "walltime=%02d:%02d:%02d"
                            .formatted(
                                limit.toHours(), limit.toMinutesPart(), limit.toSecondsPart())))
        .setArray("nodes", run.allocation().nodeNames().stream().map(Bytes::of))
        .code(ShellScript.resource(SpoolContents.class, "hooks.sh"))
        .toBytes();
  }
}
