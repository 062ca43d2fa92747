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
          Map.entry("showq", Showq::run),
          Map.entry("checkjob", Checkjob::run),
          Map.entry("checknode", Checknode::run),
          Map.entry("showres", Showres::run),
          Map.entry("showstart", Showstart::run),
          Map.entry("showbf", Showbf::run),
          Map.entry("diagnose", Diagnose::run),
          Map.entry("showconfig", Showconfig::run),
          Map.entry("canceljob", JobCommands::cancel),
          Map.entry("sethold", JobCommands::hold),
          Map.entry("releasehold", JobCommands::release),
          Map.entry("setspri", JobCommands::setPriority),
          Map.entry("setres", Setres::run),
          Map.entry("releaseres", Releaseres::run));

  private MauiCommands() {}
}
