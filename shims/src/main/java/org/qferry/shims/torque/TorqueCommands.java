package org.qferry.shims.torque;

import java.util.Map;
import java.util.Set;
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
import org.qferry.shims.torque.submit.Pbsdsh;
import org.qferry.shims.torque.submit.Qsub;
import org.qferry.shims.torque.view.Synopsis;

/** Torque's commands. */
public final class TorqueCommands {
  /** Clients probe for this, and take "PBSPro" in it for another dialect. */
  public static final String VERSION = "Version: " + Synopsis.RELEASE;

  public static final Map<String, Shim> BY_NAME =
      Map.ofEntries(
          command("qsub", Qsub::run),
          command("pbsdsh", Pbsdsh::run),
          command("qstat", Qstat::run),
          command("qselect", Qselect::run),
          command("qpeek", Qpeek::run),
          command("tracejob", Tracejob::run),
          command("qdel", Qdel::run),
          command("qhold", Qhold::hold),
          command("qrls", Qhold::release),
          command("qalter", Qalter::run),
          command("qsig", Qsig::run),
          command("qmove", Dispatching::move),
          command("qorder", Dispatching::order),
          command("qrerun", Dispatching::rerun),
          command("qrun", Dispatching::run),
          command("qenable", QueueSwitch.ENABLE),
          command("qdisable", QueueSwitch.DISABLE),
          command("qstart", QueueSwitch.START),
          command("qstop", QueueSwitch.STOP),
          command("pbsnodes", Pbsnodes::run),
          command("qnodes", Pbsnodes::run),
          command("qmgr", Qmgr::run));

  private TorqueCommands() {}

  private static Map.Entry<String, Shim> command(String name, Shim shim) {
    return Map.entry(
        name,
        (call, cluster) -> {
          if (call.words().stream().limit(1).anyMatch(Set.of("--version", "--about")::contains)) {
            call.out().println(VERSION);
            return 0;
          }
          return shim.run(call, cluster);
        });
  }
}
