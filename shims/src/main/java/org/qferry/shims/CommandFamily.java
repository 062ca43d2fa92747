package org.qferry.shims;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.JobLog;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Shim;
import org.qferry.shims.drmaa.Libdrmaa;
import org.qferry.shims.lsf.LsfFamily;
import org.qferry.shims.lsf.accounting.AcctLog;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.maui.MauiFamily;
import org.qferry.shims.slurm.SlurmFamily;
import org.qferry.shims.torque.TorqueFamily;
import org.qferry.shims.torque.library.Libtorque;
import org.qferry.shims.torque.log.AccountingLog;

/** The commands of one system. They are installed together, and a site picks which are on PATH. */
public enum CommandFamily {
  TORQUE(Dialect.PBS),
  MAUI(Dialect.PBS),
  LSF(Dialect.LSF),
  SLURM(Dialect.SLURM);

  private final Dialect dialect;

  CommandFamily(Dialect dialect) {
    this.dialect = dialect;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** By name. */
  public Map<String, DeclaredCommand> commands() {
    return switch (this) {
      case TORQUE -> TorqueFamily.BY_NAME;
      case MAUI -> MauiFamily.BY_NAME;
      case LSF -> LsfFamily.BY_NAME;
      case SLURM -> SlurmFamily.BY_NAME;
    };
  }

  /** The server's side of its C libraries, by the names under which those call the launcher. */
  public Map<String, Shim> libraries() {
    return switch (this) {
      case TORQUE -> Map.of("libtorque", new Libtorque(), "libdrmaa-torque", Libdrmaa.FOR_TORQUE);
      case LSF -> Map.of("libdrmaa-lsf", Libdrmaa.FOR_LSF);
      case MAUI, SLURM -> Map.of();
    };
  }

  public boolean has(String name) {
    return commands().containsKey(name) || libraries().containsKey(name);
  }

  /**
   * Its commands that are whole bash scripts, by name. They run on compute nodes, where there may
   * be neither Java nor a server.
   */
  public Map<String, String> scripts() {
    return switch (this) {
      case TORQUE -> Map.of("pbsdsh", script("torque/submit/pbsdsh.sh"));
      case LSF -> Map.of("blaunch", script("lsf/submit/blaunch.sh"));
      case MAUI, SLURM -> Map.of();
    };
  }

  private String script(String resource) {
    ShellScript script = new ShellScript().code("#!/bin/bash -p");
    new TreeMap<>(fixedAnswers())
        .forEach(
            (option, answer) ->
                script.code(
                    "if [[ $* == %s ]]; then echo %s >&%d; exit; fi"
                        .formatted(option, ShellScript.quote(answer), answersOnStderr() ? 2 : 1)));
    return script.code(ShellScript.resource(CommandFamily.class, resource)).toBytes().text();
  }

  /**
   * What each of its commands prints for an option given alone. The launcher needs no server for
   * these.
   */
  public Map<String, String> fixedAnswers() {
    return switch (this) {
      case TORQUE -> Map.of("--version", TorqueFamily.VERSION);
      case MAUI -> Map.of("--version", MauiFamily.VERSION, "-V", MauiFamily.VERSION);
      case LSF -> Map.of("-V", Lsf.VERSION);
      case SLURM -> Map.of("--version", SlurmFamily.VERSION, "-V", SlurmFamily.VERSION);
    };
  }

  /** Whether its {@link #fixedAnswers} go to stderr. */
  public boolean answersOnStderr() {
    return this == LSF;
  }

  /** The old systems' logs, under the site's home. */
  public static List<JobLog> logs(Path home) {
    return List.of(new AccountingLog(home), new AcctLog(home));
  }

  public static Optional<Shim> command(String name) {
    return Stream.of(values())
        .flatMap(family -> Stream.of(family.commands().get(name), family.libraries().get(name)))
        .filter(Objects::nonNull)
        .findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
