package org.qferry.shims.maui;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.scripts.commands.MauiCommands;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.control.JobCommands;
import org.qferry.shims.maui.control.Releaseres;
import org.qferry.shims.maui.control.SchedulerCommands;
import org.qferry.shims.maui.control.Setres;
import org.qferry.shims.maui.list.Checkjob;
import org.qferry.shims.maui.list.Checknode;
import org.qferry.shims.maui.list.Showbf;
import org.qferry.shims.maui.list.Showq;
import org.qferry.shims.maui.list.Showres;
import org.qferry.shims.maui.list.Showstart;
import org.qferry.shims.maui.policy.Diagnose;
import org.qferry.shims.maui.policy.Showconfig;
import org.qferry.shims.maui.statistics.Showstats;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.torque.view.TorqueIds;

/** Maui's commands. */
public final class MauiFamily implements Family {
  public static final String VERSION = "maui client version 3.3.2";

  public static final Map<String, DeclaredCommand> BY_NAME =
      DeclaredCommand.all(MauiCommands.ALL, new MauiFamily());

  @Override
  public Body body(String command) {
    return switch (command) {
      case "showq" -> Showq::run;
      case "checkjob" -> Checkjob::run;
      case "checknode" -> call -> new Checknode(call).run();
      case "showres" -> call -> new Showres(call).run();
      case "showstart" -> Showstart::run;
      case "showstats" -> Showstats::run;
      case "showbf" -> call -> new Showbf(call).run();
      case "diagnose" -> call -> new Diagnose(call).run();
      case "showconfig" -> call -> new Showconfig(call).run();
      case "canceljob" -> call -> new JobCommands(call).cancel();
      case "sethold" -> call -> new JobCommands(call).hold();
      case "releasehold" -> call -> new JobCommands(call).release();
      case "setspri" -> call -> new JobCommands(call).setPriority();
      case "runjob" -> call -> new JobCommands(call).runNow();
      case "mjobctl" -> call -> new JobCommands(call).control();
      case "setqos" -> call -> new JobCommands(call).setQos();
      case "schedctl" -> call -> new SchedulerCommands(call).control();
      case "changeparam" -> call -> new SchedulerCommands(call).changeParameter();
      case "setres" -> Setres::run;
      case "releaseres" -> Releaseres::run;
      default -> throw new IllegalArgumentException("nothing runs " + command);
    };
  }

  /** The launcher gives the version. */
  @Override
  public Optional<SiteDetail> needsOfSite(ShimCall call) {
    return switch (call.command()) {
      case "diagnose", "showconfig", "setqos" -> Optional.of(SiteDetail.WITH_LIMITS);
      case "checknode", "setres", "releaseres", "schedctl" ->
          Optional.of(SiteDetail.WITHOUT_LIMITS);
      default -> Optional.empty();
    };
  }

  @Override
  public boolean answersAlone(ShimCall call) {
    return false;
  }

  @Override
  public Complaint misuse(ShimCall call, String problem) {
    String cause = problem.isEmpty() ? "an argument is missing" : problem;
    return new Complaint(1, "ERROR:    " + cause + "\nUsage: " + call.declaration().usage());
  }

  @Override
  public Complaint badOption(ShimCall call, String option, boolean lacksValue) {
    return misuse(
        call,
        lacksValue ? "option '" + option + "' needs a value" : "invalid option '" + option + "'");
  }

  @Override
  public Stream<String> slurmIds(ShimCall call, String operand) {
    Stream<JobId> ids =
        operand.equals("ALL")
            ? JobCommands.named(call, operand).stream().map(job -> job.job().id())
            : TorqueIds.parse(operand).stream();
    return ids.map(SlurmValues::printId);
  }

  @Override
  public List<String> slurmValue(ShimCall call, String name) throws Complaint {
    return name.equals("priority")
        ? List.of(Long.toString(MauiJob.SYSTEM_PRIORITIES + new JobCommands(call).priority()))
        : Family.super.slurmValue(call, name);
  }
}
