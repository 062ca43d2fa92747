package org.qferry.shims.maui.policy;

import java.util.List;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Chunk;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.list.Showres;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** {@code diagnose}: one report for each option. */
public record Diagnose(ShimCall call) {
  public int run() throws Complaint {
    String report =
        call.options().names().stream()
            .filter(option -> !option.matches("-[lv]"))
            .findFirst()
            .orElseThrow(() -> call.misuse("no report is named"));
    MauiRights.require(MauiRights.maySeeAll(call), call);
    try {
      print(report);
    } catch (RefusedException e) {
      throw MauiText.failure(call, "ERROR:    " + e.getMessage());
    }
    return 0;
  }

  private void print(String report) throws RefusedException {
    switch (report) {
      case "-f" -> FairshareTable.of(call).print(call);
      case "-j" -> printJobs();
      case "-n" -> NodeTable.print(this::isNamed, call);
      case "-p" -> PriorityTable.of(call).print(call);
      case "-q" -> printBlocked();
      case "-r" ->
          new Showres(call)
              .print(
                  MauiReservation.all(call).stream().filter(each -> isNamed(each.name())).toList(),
                  true);
      case "-u" -> printLimits(Scope.Dimension.USER);
      case "-g" -> printLimits(Scope.Dimension.GROUP);
      case "-a" -> printLimits(Scope.Dimension.ACCOUNT);
      case "-Q" -> printLimits(Scope.Dimension.QOS);
      default -> printLimits(Scope.Dimension.QUEUE);
    }
  }

  private boolean isNamed(String name) {
    return call.selects(name) || call.operands().stream().anyMatch(id -> id.startsWith(name + "."));
  }

  private void printLimits(Scope.Dimension kind) {
    new CredentialTables(call).printLimits(kind, this::isNamed);
  }

  private void printBlocked() {
    boolean soft = !call.value("-l").orElse("SOFT").equalsIgnoreCase("HARD");
    call.printLine(
        "Diagnosing blocked jobs (policylevel %s  partition ALL)\n", soft ? "SOFT" : "HARD");
    for (MauiJob job : MauiJob.all(call.cluster()).stream().filter(MauiJob::isBlocked).toList()) {
      String holds = job.holds().isEmpty() ? "Defer" : String.join(" ", job.holds());
      String held =
          job.isKeptByServer()
              ? "has non-idle state (state: '" + job.state() + "')"
              : "has the following hold(s) in place:   " + holds;
      call.println("job " + job.name() + " " + job.violation(soft).orElse(held));
    }
    call.println("");
  }

  private void printJobs() {
    String layout = "%-18s %8s %3s %4s %3.3s %11s %8s %8s %8s %11s %6s %11s %s";
    call.println(
        Text.header(
                layout,
                "Name State Par Proc QOS WCLimit User Group Account QueuedTime Arch Class Features")
            + "\n");
    List<MauiJob> jobs =
        MauiJob.all(call.cluster()).stream().filter(job -> isNamed(job.name())).toList();
    for (MauiJob job : jobs) {
      call.printLine(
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
          job.arch(),
          "[" + job.job().queue() + ":1]",
          MauiText.list(job.job().request().chunks().get(0).list(Chunk.FEATURES)));
    }
    long active = jobs.stream().filter(job -> job.job().isRunning()).count();
    call.printLine("\n\nTotal Jobs: %d  Active Jobs: %d", jobs.size(), active);
  }
}
