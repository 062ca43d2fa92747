package org.qferry.cli.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.commands.Counterparts;

/** Examines programs, scripts and portals' settings. */
public final class ClientDoctor {
  private static final Pattern FULL_PATH =
      Pattern.compile("(?<![\\w.~$})/:-])(/[\\w.+-]++){0,20}/s?bin/[a-z]++(?![\\w./-])");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^[ \\t]*(?:import|from)[ \\t]+(drmaa|pbs|PBSQuery|pythonlsf)\\b");
  private static final Pattern ADAPTER =
      Pattern.compile("(?m)^[ \\t]*adapter:[ \\t]*[\"']?(torque|lsf|pbspro)\\b");
  private static final Pattern FOLDER =
      Pattern.compile("(?m)^[ \\t]*(?:bin|bindir|exec):[ \\t]*[\"']?(/[^\\s\"']+)");

  private final Consumer<Diagnostic> findings;
  private final Set<String> examined = new HashSet<>();

  public ClientDoctor(Consumer<Diagnostic> findings) {
    this.findings = findings;
  }

  /** The paths of the programs so far, and of the other files that had a finding. */
  public Set<String> examined() {
    return examined;
  }

  /** Whether it is a compiled program, which is then examined. */
  public boolean examineProgram(Path file) throws IOException {
    Optional<LinkedProgram> program =
        Files.isRegularFile(file) ? LinkedProgram.read(file) : Optional.empty();
    program.ifPresent(
        its -> {
          examined.add(file.toString());
          its.findings().forEach(findings);
        });
    return program.isPresent();
  }

  /** Returns whether it is a client of the old system. */
  public boolean examine(SourceFile file) {
    List<Diagnostic> found = new ArrayList<>();
    String text = file.raw();
    if (text.contains("bin/")) {
      FULL_PATH
          .matcher(text)
          .results()
          .forEach(path -> byFullPath(file, path).ifPresent(found::add));
    }
    IMPORT.matcher(text).results().forEach(module -> found.add(imported(file, module)));
    Matcher adapter = ADAPTER.matcher(text);
    boolean isClusterFile = file.path().matches("(?s).*\\.ya?ml") && adapter.find();
    if (isClusterFile
        && FOLDER
            .matcher(text)
            .results()
            .noneMatch(
                folder ->
                    isOwn(
                        Path.of(
                            folder.group(1), adapter.group(1).equals("lsf") ? "bsub" : "qsub")))) {
      found.add(onDemand(file, adapter));
    }
    found.forEach(findings);
    if (isClusterFile || !found.isEmpty()) {
      examined.add(file.path());
    }
    return examined.contains(file.path());
  }

  private static Optional<Diagnostic> byFullPath(SourceFile file, MatchResult path) {
    String command = path.group().substring(path.group().lastIndexOf('/') + 1);
    Span place = file.span(path.start(), path.end());
    if (!Counterparts.BY_NAME.containsKey(command)
        || place.lineText().stripLeading().matches("(?s)#(?!!).*")
        || isOwn(Path.of(path.group()))) {
      return Optional.empty();
    }
    return Optional.of(
        ClientCode.COMMAND_BY_FULL_PATH
            .warning(place, path.group() + " is not qferry's " + command)
            .withRemedy(
                "Call it as "
                    + command
                    + ", or have root link that path to qferry with qferry activate --link "
                    + Path.of(path.group()).getParent()
                    + "."));
  }

  private static Diagnostic imported(SourceFile file, MatchResult module) {
    Span place = file.span(module.start(1), module.end(1));
    return switch (module.group(1)) {
      case "pythonlsf" ->
          ClientCode.NO_SUCH_LIBRARY
              .warning(place, "pythonlsf links LSF's own libraries, which will not reach Slurm")
              .withRemedy("Call the commands, or use DRMAA.");
      case "drmaa" ->
          ClientCode.LINKS_OLD_LIBRARY
              .note(place, "drmaa loads the library that DRMAA_LIBRARY_PATH names")
              .withRemedy("qferry env torque, or qferry env lsf, sets it.");
      default ->
          ClientCode.LINKS_OLD_LIBRARY
              .note(place, module.group(1) + " links libtorque")
              .withRemedy("Start it with the variables of qferry env torque.");
    };
  }

  private static Diagnostic onDemand(SourceFile file, MatchResult adapter) {
    String remedy =
        switch (adapter.group(1)) {
          case "torque" ->
              "Set bin to commands/torque of qferry's package, and lib to its lib/torque; or change to adapter: slurm.";
          case "lsf" ->
              "Set bindir, libdir, envdir and serverdir to the folders that qferry env lsf prints; or change to adapter: slurm.";
          default -> "Change to adapter: slurm.";
        };
    return ClientCode.ONDEMAND_CLUSTER
        .warning(
            file.span(adapter.start(1), adapter.end(1)),
            "Open OnDemand's " + adapter.group(1) + " adapter is not set to qferry's folders")
        .withRemedy(remedy);
  }

  private static boolean isOwn(Path command) {
    try {
      Path real = command.toRealPath();
      return real.endsWith("qferry-launcher")
          || Files.exists(real.resolveSibling("../../libexec/qferry-launcher"));
    } catch (IOException notThere) {
      return false;
    }
  }
}
