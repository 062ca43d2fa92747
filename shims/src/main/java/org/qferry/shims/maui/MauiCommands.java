package org.qferry.shims.maui;

import java.util.Map;
import org.qferry.shims.call.Shim;
import org.qferry.shims.maui.control.JobCommands;
import org.qferry.shims.maui.control.Releaseres;
import org.qferry.shims.maui.control.Setres;
import org.qferry.shims.maui.list.Checkjob;
import org.qferry.shims.maui.list.Checknode;
import org.qferry.shims.maui.list.Showbf;
import org.qferry.shims.maui.list.Showq;
import org.qferry.shims.maui.list.Showres;
import org.qferry.shims.maui.list.Showstart;
import org.qferry.shims.maui.policy.Diagnose;
import org.qferry.shims.maui.policy.Showconfig;

/** Maui's commands. */
public final class MauiCommands {
  public static final String VERSION = "maui client version 3.3.2";

  public static final Map<String, Shim> BY_NAME =
      Map.ofEntries(
          Map.entry("showq", Shim.of(() -> Showq.SYNTAX.table().options(), Showq::run)),
          Map.entry("checkjob", Shim.of(() -> Checkjob.SYNTAX.table().options(), Checkjob::run)),
          Map.entry("checknode", Shim.of(() -> Checknode.SYNTAX.table().options(), Checknode::run)),
          Map.entry("showres", Shim.of(() -> Showres.SYNTAX.table().options(), Showres::run)),
          Map.entry("showstart", Shim.of(() -> Showstart.SYNTAX.table().options(), Showstart::run)),
          Map.entry("showbf", Shim.of(() -> Showbf.SYNTAX.table().options(), Showbf::run)),
          Map.entry("diagnose", Shim.of(() -> Diagnose.SYNTAX.table().options(), Diagnose::run)),
          Map.entry(
              "showconfig", Shim.of(() -> Showconfig.SYNTAX.table().options(), Showconfig::run)),
          Map.entry(
              "canceljob",
              Shim.of(() -> JobCommands.CANCELJOB.table().options(), JobCommands::cancel)),
          Map.entry(
              "sethold", Shim.of(() -> JobCommands.SETHOLD.table().options(), JobCommands::hold)),
          Map.entry(
              "releasehold",
              Shim.of(() -> JobCommands.RELEASEHOLD.table().options(), JobCommands::release)),
          Map.entry(
              "setspri",
              Shim.of(() -> JobCommands.SETSPRI.table().options(), JobCommands::setPriority)),
          Map.entry("setres", Shim.of(() -> Setres.SYNTAX.table().options(), Setres::run)),
          Map.entry(
              "releaseres", Shim.of(() -> Releaseres.SYNTAX.table().options(), Releaseres::run)));

  private MauiCommands() {}
}
