package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.list.Showres;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code diagnose}: one report for each option. */
public final class Diagnose {
  private static final String SYNOPSIS =
      "{-a | -c | -f | -g | -j | -n | -p | -q [-l HARD|SOFT] | -Q | -r | -u} [-v] [NAME]";
  public static final MauiSyntax SYNTAX =
      new MauiSyntax(SYNOPSIS, "-a -c -f -g -j -l= -n -p -q -Q -r -u -v", "-m -R -S -t", 0);

  private static final Map<String, Scope.Dimension> CREDENTIALS =
      Map.of(
          "-u",
          Scope.Dimension.USER,
          "-g",
          Scope.Dimension.GROUP,
          "-a",
          Scope.Dimension.ACCOUNT,
          "-Q",
          Scope.Dimension.QOS,
          "-c",
          Scope.Dimension.QUEUE);

  private final Invocation call;
  private final Cluster cluster;
  private final Options options;
  private final PrintStream out;

  private Diagnose(Invocation call, Cluster cluster, Options options) {
    this.call = call;
    this.cluster = cluster;
    this.options = options;
    this.out = call.out();
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    String report =
        options.given().keySet().stream()
            .filter(option -> !option.matches("-[lv]"))
            .findFirst()
            .orElseThrow(() -> SYNTAX.usage(call.command(), "no report is named"));
    MauiClient.require(MauiClient.maySeeAll(call, cluster), call);
    Teaching.say(
        call,
        switch (report) {
          case "-f" -> "sshare --all";
          case "-j" -> "squeue --long";
          case "-n" -> "sinfo --Node --long";
          case "-p" -> "sprio --long";
          case "-q" -> "squeue --states=PENDING --format='%i %r'";
          case "-r" -> "scontrol show reservation";
          case "-c" -> "scontrol show partition";
          default -> report.equals("-Q") ? "sacctmgr show qos" : "sacctmgr show associations";
        });
    Diagnose reports = new Diagnose(call, cluster, options);
    switch (report) {
      case "-f" -> new Parties(cluster, call.out()).printFairshare();
      case "-j" -> reports.printJobs();
      case "-n" -> NodeTable.print(reports::isNamed, call, cluster);
      case "-p" -> new PriorityTable(cluster).print(call.out());
      case "-q" -> reports.printBlocked();
      case "-r" ->
          Showres.print(
              Booking.all(cluster, call.now().toInstant()).stream()
                  .filter(booking -> reports.isNamed(booking.name()))
                  .toList(),
              true,
              call);
      default ->
          new Parties(cluster, call.out())
              .printLimits(requireNonNull(CREDENTIALS.get(report)), reports::isNamed);
    }
    return 0;
  }

  private boolean isNamed(String name) {
    return options.operands().isEmpty()
        || options.operands().stream()
            .anyMatch(asked -> asked.equals(name) || asked.startsWith(name + "."));
  }

  private void printBlocked() {
    boolean soft = !options.value("-l").orElse("SOFT").equalsIgnoreCase("HARD");
    out.println(
        "Diagnosing blocked jobs (policylevel " + (soft ? "SOFT" : "HARD") + "  partition ALL)\n");
    for (MauiJob job : MauiJob.all(cluster)) {
      if (job.isBlocked()) {
        out.println(
            "job "
                + job.name()
                + " "
                + job.violation(soft)
                    .orElse(
                        job.isKeptByServer()
                            ? "has non-idle state (state: '" + job.state() + "')"
                            : "has the following hold(s) in place:   "
                                + (job.holds().isEmpty()
                                    ? "Defer"
                                    : String.join(" ", job.holds()))));
      }
    }
    out.println();
  }

  private void printJobs() {
    String layout = "%-18s %8s %3s %4s %3.3s %11s %8s %8s %8s %11s %6s %11s %s";
    out.println(
        format(
                layout,
                "Name",
                "State",
                "Par",
                "Proc",
                "QOS",
                "WCLimit",
                "User",
                "Group",
                "Account",
                "QueuedTime",
                "Arch",
                "Class",
                "Features")
            + "\n");
    List<MauiJob> jobs = MauiJob.all(cluster).stream().filter(job -> isNamed(job.name())).toList();
    for (MauiJob job : jobs) {
      JobRequest request = job.job().request();
      out.println(
          format(
              layout,
              job.name(),
              job.state(),
              job.job().isRunning() ? "DEF" : "ALL",
              job.processors(),
              job.qos(),
              MauiText.time(job.walltime()),
              job.user(),
              job.group(),
              job.account().orElse("-"),
              MauiText.time(job.queued(call.now().toInstant())),
              request.get(Hosts.ARCH).map(Text::plain).orElse(MauiText.NONE),
              "[" + job.job().queue() + ":1]",
              MauiText.list(request.chunks().get(0).list(Chunk.FEATURES))));
    }
    out.println(
        format(
            "\n\nTotal Jobs: %d  Active Jobs: %d",
            jobs.size(), jobs.stream().filter(job -> job.job().isRunning()).count()));
  }
}
