package org.qferry.shims.maui;

import java.util.Map;
import org.qferry.shims.call.Shim;

/** Maui's commands. */
public final class MauiCommands {
  public static final Map<String, Shim> BY_NAME = Map.of();
  public static final String VERSION = "maui client version 3.3.2";

  private MauiCommands() {}
}
