package org.qferry.shims.maui.control;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;

/** {@code canceljob}, {@code sethold}, {@code releasehold} and {@code setspri}. */
public final class JobCommands {
  public static final MauiSyntax CANCELJOB = new MauiSyntax("{JOBID... | ALL}", "", "", 1);
  public static final MauiSyntax SETHOLD =
      new MauiSyntax("[-b] [-s] [-u] {JOBID... | ALL}", "-b -s -u", "", 1);
  public static final MauiSyntax RELEASEHOLD =
      new MauiSyntax("[-a | -b | -s | -u] {JOBID... | ALL}", "-a -b -s -u", "", 1);
  public static final MauiSyntax SETSPRI = new MauiSyntax("PRIORITY JOBID...", "", "-r", 2);

  private static final Set<Job.Hold> HOLD = Set.of(Job.Hold.SCHEDULER);

  private interface Step {
    void take(MauiJob job) throws RefusedException;
  }

  private JobCommands() {}

  /** As Maui does, it reports on stdout, and exits 0 when it refuses a user. */
  public static int cancel(Invocation call, Cluster cluster) throws Complaint {
    int status = 0;
    boolean isOperator = cluster.isOperator(call.caller());
    for (String name : CANCELJOB.parse(call).operands()) {
      List<MauiJob> jobs =
          named(name, cluster).stream()
              .filter(
                  job -> !name.equals("ALL") || isOperator || job.job().belongsTo(call.caller()))
              .toList();
      call.out().println("\n");
      if (jobs.isEmpty()) {
        call.out().println(MauiText.noSuchJob(name));
        status = 1;
      }
      for (MauiJob job : jobs) {
        Teaching.show(call, "scancel", Teaching.id(job.job().id()));
        try {
          cluster.change(call.caller(), job.job().id(), new Change.Cancel());
          call.out().println("job '" + job.name() + "' cancelled");
        } catch (RefusedException e) {
          boolean isForbidden = e.refusal() instanceof Refusal.NotPermitted;
          call.out()
              .println(
                  isForbidden
                      ? "user "
                          + call.caller().user()
                          + " is not authorized to cancel job '"
                          + job.name()
                          + "'"
                      : "ERROR:  cannot cancel job '"
                          + job.name()
                          + "': "
                          + e.refusal().describe());
          status = isForbidden ? status : 1;
        }
      }
      call.out().println();
    }
    return status;
  }

  public static int hold(Invocation call, Cluster cluster) throws Complaint {
    Options options = SETHOLD.parse(call);
    return forEach(
        options.operands(),
        call,
        cluster,
        "job holds adjusted",
        job -> {
          Teaching.show(call, "scontrol", "hold", Teaching.id(job.job().id()));
          noteKinds(job, job.holdKinds() + kinds(options, "b"), call, cluster);
          cluster.change(call.caller(), job.job().id(), new Change.Hold(HOLD));
        });
  }

  public static int release(Invocation call, Cluster cluster) throws Complaint {
    Options options = RELEASEHOLD.parse(call);
    return forEach(
        options.operands(),
        call,
        cluster,
        "job holds adjusted",
        job -> {
          Teaching.show(call, "scontrol", "release", Teaching.id(job.job().id()));
          String left =
              options.has("-a") || job.job().id().index().isPresent()
                  ? ""
                  : job.holdKinds().replaceAll("[" + kinds(options, "usb") + "]", "");
          if (left.isEmpty()) {
            cluster.change(call.caller(), job.job().id(), new Change.Release(HOLD));
          } else {
            noteKinds(job, left, call, cluster);
          }
        });
  }

  public static int setPriority(Invocation call, Cluster cluster) throws Complaint {
    List<String> operands = SETSPRI.parse(call).operands();
    if (!operands.get(0).matches("[0-9]{1,3}|1000")) {
      throw SETSPRI.usage(call.command(), "system priority must be in the range 0 - 1000");
    }
    long priority = Long.parseLong(operands.get(0));
    return forEach(
        operands.subList(1, operands.size()),
        call,
        cluster,
        "job system priority adjusted",
        job -> {
          Teaching.show(
              call,
              "scontrol",
              "update",
              "JobId=" + Teaching.id(job.job().id()),
              priority == 0 ? "Nice=0" : "Priority=" + (1_000_000_000 + priority));
          cluster.change(
              call.caller(),
              job.job().id(),
              new Change.SetPriority(
                  priority == 0 ? OptionalLong.empty() : OptionalLong.of(priority)));
        });
  }

  private static String kinds(Options options, String otherwise) {
    String given =
        Stream.of("u", "s", "b").filter(kind -> options.has("-" + kind)).collect(joining());
    return given.isEmpty() ? otherwise : given;
  }

  /** An array's elements share one request, so theirs is always a batch hold. */
  private static void noteKinds(MauiJob job, String kinds, Invocation call, Cluster cluster)
      throws RefusedException {
    String letters = Stream.of("u", "s", "b").filter(kinds::contains).collect(joining());
    if (job.job().id().index().isEmpty()
        && !letters.equals(job.job().request().attribute(MauiJob.HOLD_KINDS).orElse("b"))) {
      JobRequest note =
          JobRequest.empty(job.job().request().dialect())
              .withAttribute(MauiJob.HOLD_KINDS, letters);
      cluster.change(call.caller(), job.job().id(), new Change.Alter(note, Set.of()));
    }
  }

  private static int forEach(
      List<String> names, Invocation call, Cluster cluster, String done, Step step)
      throws Complaint {
    MauiClient.require(cluster.isOperator(call.caller()), call);
    for (String name : names) {
      List<MauiJob> jobs = named(name, cluster);
      if (jobs.isEmpty()) {
        throw MauiText.failure(call, MauiText.noSuchJob(name));
      }
      try {
        for (MauiJob job : jobs) {
          step.take(job);
        }
      } catch (RefusedException e) {
        throw MauiText.failure(call, "ERROR:  " + e.refusal().describe());
      }
      call.out().println("\n" + done);
    }
    return 0;
  }

  private static List<MauiJob> named(String name, Cluster cluster) {
    return name.equals("ALL") ? MauiJob.all(cluster) : MauiJob.named(name, cluster);
  }
}
