package org.qferry.shims.torque;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.Dialect;
import org.qferry.shims.call.Shim;
import org.qferry.shims.torque.admin.Pbsnodes;
import org.qferry.shims.torque.admin.Qmgr;
import org.qferry.shims.torque.admin.QueueSwitch;
import org.qferry.shims.torque.control.Dispatching;
import org.qferry.shims.torque.control.Qalter;
import org.qferry.shims.torque.control.Qdel;
import org.qferry.shims.torque.control.Qhold;
import org.qferry.shims.torque.control.Qsig;
import org.qferry.shims.torque.list.Qpeek;
import org.qferry.shims.torque.list.Qselect;
import org.qferry.shims.torque.list.Qstat;
import org.qferry.shims.torque.log.Tracejob;
import org.qferry.shims.torque.submit.Qsub;
import org.qferry.shims.torque.view.Synopsis;

/** Torque's commands. */
public final class TorqueCommands {
  /** Clients probe for this, and take "PBSPro" in it for another dialect. */
  public static final String VERSION = "Version: " + Synopsis.RELEASE;

  public static final Map<String, Shim> BY_NAME =
      Map.ofEntries(
          command("qsub", () -> JobReaders.of(Dialect.PBS).options(), Qsub::run),
          command("qstat", () -> Qstat.OPTIONS.options(), Qstat::run),
          command("qselect", () -> Qselect.SYNTAX.table().options(), Qselect::run),
          command("qpeek", () -> Qpeek.SYNTAX.table().options(), Qpeek::run),
          command("tracejob", () -> Tracejob.OPTIONS.options(), Tracejob::run),
          command("qdel", () -> Qdel.OPTIONS.options(), Qdel::run),
          command("qhold", () -> Qhold.syntax("qhold").table().options(), Qhold::hold),
          command("qrls", () -> Qhold.syntax("qrls").table().options(), Qhold::release),
          command("qalter", () -> Qalter.OPTIONS.options(), Qalter::run),
          command("qsig", () -> Qsig.SYNTAX.table().options(), Qsig::run),
          command("qmove", List::of, Dispatching::move),
          command("qorder", List::of, Dispatching::order),
          command("qrerun", List::of, Dispatching::rerun),
          command("qrun", () -> Dispatching.QRUN.table().options(), Dispatching::run),
          command("qenable", List::of, QueueSwitch.ENABLE),
          command("qdisable", List::of, QueueSwitch.DISABLE),
          command("qstart", List::of, QueueSwitch.START),
          command("qstop", List::of, QueueSwitch.STOP),
          command("pbsnodes", () -> Pbsnodes.OPTIONS.options(), Pbsnodes::run),
          command("qnodes", () -> Pbsnodes.OPTIONS.options(), Pbsnodes::run),
          command("qmgr", () -> Qmgr.SYNTAX.table().options(), Qmgr::run));

  private TorqueCommands() {}

  private static Map.Entry<String, Shim> command(
      String name, Supplier<List<KnownOption>> options, Shim shim) {
    return Map.entry(
        name,
        Shim.of(
            options,
            (call, cluster) -> {
              if (call.words().stream()
                  .limit(1)
                  .anyMatch(Set.of("--version", "--about")::contains)) {
                call.out().println(VERSION);
                return 0;
              }
              return shim.run(call, cluster);
            }));
  }
}
