package org.qferry.shims.torque;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.scripts.commands.TorqueCommands;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.admin.Momctl;
import org.qferry.shims.torque.admin.Pbsnodes;
import org.qferry.shims.torque.admin.Qmgr;
import org.qferry.shims.torque.admin.QueueSwitch;
import org.qferry.shims.torque.control.JobMovement;
import org.qferry.shims.torque.control.Qalter;
import org.qferry.shims.torque.control.Qdel;
import org.qferry.shims.torque.control.Qhold;
import org.qferry.shims.torque.control.Qsig;
import org.qferry.shims.torque.list.Qpeek;
import org.qferry.shims.torque.list.Qselect;
import org.qferry.shims.torque.list.Qstat;
import org.qferry.shims.torque.log.Tracejob;
import org.qferry.shims.torque.submit.Qsub;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;

/** Torque's commands. */
public final class TorqueFamily implements Family {
  /** Clients probe for this, and take "PBSPro" in it for another dialect. */
  public static final String VERSION = "Version: " + SiteAttributes.RELEASE;

  public static final Map<String, DeclaredCommand> BY_NAME =
      DeclaredCommand.all(TorqueCommands.ALL, new TorqueFamily());

  @Override
  public Body body(String command) {
    return switch (command) {
      case "qsub" -> call -> new Qsub(call).run();
      case "qalter" -> call -> new Qalter(call).run();
      case "qstat" -> call -> new Qstat(call).run();
      case "qselect" -> call -> new Qselect(call).run();
      case "qpeek" -> Qpeek::run;
      case "tracejob" -> call -> new Tracejob(call).run();
      case "qdel" -> Qdel::run;
      case "qhold" -> call -> Qhold.hold(call);
      case "qrls" -> call -> Qhold.release(call);
      case "qsig" -> Qsig::run;
      case "qmove" -> call -> new JobMovement(call).move();
      case "qorder" -> call -> new JobMovement(call).order();
      case "qrerun" -> call -> new JobMovement(call).rerun();
      case "qrun" -> call -> new JobMovement(call).run();
      case "qenable" -> new QueueSwitch(queue -> new SiteChange.CloseQueue(queue, false));
      case "qdisable" -> new QueueSwitch(queue -> new SiteChange.CloseQueue(queue, true));
      case "qstart" -> new QueueSwitch(queue -> new SiteChange.StopQueue(queue, false));
      case "qstop" -> new QueueSwitch(queue -> new SiteChange.StopQueue(queue, true));
      case "pbsnodes", "qnodes" -> call -> new Pbsnodes(call).run();
      case "qmgr" -> Qmgr::run;
      case "momctl" -> call -> new Momctl(call).run();
      default -> throw new IllegalArgumentException("nothing runs " + command);
    };
  }

  @Override
  public Optional<SiteDetail> needsOfSite(ShimCall call) {
    return switch (call.command()) {
      case "qmgr" -> Optional.of(SiteDetail.WITH_LIMITS);
      case "qstat" ->
          Optional.of(SiteDetail.WITH_LIMITS).filter(detail -> call.hasAny("-q", "-Q", "-B"));
      case "pbsnodes", "qnodes", "momctl", "qenable", "qdisable", "qstart", "qstop" ->
          Optional.of(SiteDetail.WITHOUT_LIMITS);
      default -> Optional.empty();
    };
  }

  @Override
  public boolean answersAlone(ShimCall call) {
    List<String> first = call.invocation().arguments().stream().limit(1).map(Bytes::text).toList();
    if (first.contains("--version") || first.contains("--about")) {
      call.println(VERSION);
      return true;
    } else if (call.has("--help")) {
      call.println(misuse(call, "").text());
    }
    return call.has("--help");
  }

  @Override
  public Complaint misuse(ShimCall call, String problem) {
    return new Complaint(
        2, (problem.isEmpty() ? "" : problem + "\n") + "usage: " + call.declaration().usage());
  }

  @Override
  public Stream<String> slurmIds(ShimCall call, String operand) {
    return TorqueIds.expand(call, operand)
        .flatMap(text -> TorqueIds.parse(text).stream())
        .map(SlurmValues::printId);
  }

  @Override
  public List<String> slurmValue(ShimCall call, String name) throws Complaint {
    Stream<String> operands = call.operands().stream();
    return switch (name) {
      case "queues" -> partitions(operands.filter(text -> TorqueIds.parse(text).isEmpty()));
      case "partition" -> partitions(call.value("-q").stream());
      case "destination" -> partitions(JobMovement.destinations(call).stream());
      case "switchedQueues" ->
          partitions(operands.flatMap(text -> QueueSwitch.queues(call, text).stream()));
      case "states" ->
          call.value("-s")
              .orElse("")
              .chars()
              .mapToObj(TorqueFamily::slurmState)
              .distinct()
              .toList();
      case "nodes" ->
          operands.map(new Pbsnodes(call)::nodeNames).filter(names -> !names.isEmpty()).toList();
      case "nodeState" -> operands.limit(1).filter(Pbsnodes.STATES::containsKey).toList();
      default -> Family.super.slurmValue(call, name);
    };
  }

  private static List<String> partitions(Stream<String> queues) {
    return queues
        .map(TorqueIds::withoutServer)
        .filter(queue -> !queue.isEmpty())
        .map(SlurmNames::partition)
        .toList();
  }

  private static String slurmState(int letter) {
    return switch (letter) {
      case 'R' -> "RUNNING";
      case 'S' -> "SUSPENDED";
      case 'E' -> "COMPLETING";
      case 'C' -> "COMPLETED,FAILED,CANCELLED,TIMEOUT";
      default -> "PENDING";
    };
  }
}
