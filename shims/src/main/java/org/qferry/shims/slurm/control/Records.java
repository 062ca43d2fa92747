package org.qferry.shims.slurm.control;

import java.io.PrintStream;
import java.util.List;

/** Prints what {@code scontrol show} does: lines of {@code Key=value}, or all of them on one. */
record Records(PrintStream out, boolean onOneLine) {
  void print(List<String> lines) {
    out.println(onOneLine ? String.join(" ", lines) : String.join("\n   ", lines) + "\n");
  }
}
