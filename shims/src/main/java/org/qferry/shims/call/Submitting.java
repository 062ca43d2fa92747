package org.qferry.shims.call;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Sourced;

/** The steps that every submit command takes, whatever its dialect. */
public final class Submitting {
  /** Four times what Slurm takes. */
  public static final int LARGEST_SCRIPT = 16 << 20;

  private static final Set<String> DISPLAY_VARIABLES = Set.of("DISPLAY", "XAUTHORITY");

  private Submitting() {}

  public static Context context(Invocation call, Cluster cluster) {
    return context(call, cluster, call.environment());
  }

  public static Context context(Invocation call, Cluster cluster, Environment environment) {
    return Context.toSubmit(
        environment,
        call.now(),
        Optional.of(cluster.site()),
        path -> call.isDirectory(Bytes.of(path)));
  }

  /**
   * @param path absent for standard input
   */
  public static SourceFile script(Invocation call, Optional<Bytes> path)
      throws IOException, Complaint {
    Bytes bytes =
        path.isPresent()
            ? call.readFile(path.get(), LARGEST_SCRIPT)
            : call.readStdin(LARGEST_SCRIPT);
    call.noteScript(path, bytes);
    return script(call, path.map(Bytes::text).orElse("<stdin>"), bytes);
  }

  public static SourceFile script(Invocation call, String name, Bytes bytes) throws Complaint {
    if (bytes.length() > LARGEST_SCRIPT) {
      String limit = "a script may be at most " + (LARGEST_SCRIPT >> 20) + " MB";
      throw new Complaint(1, call.command() + ": " + name + ": " + limit);
    }
    return new SourceFile(name, bytes);
  }

  /**
   * The lines of the file that an option names.
   *
   * @param failure words a cause as the command does
   */
  public static List<String> lines(
      Invocation call, GivenOption given, int limit, Function<String, Complaint> failure)
      throws Complaint {
    try {
      Bytes text = call.readFile(given.value().orElseThrow(), limit);
      if (text.length() > limit) {
        throw failure.apply(
            given.text()
                + ": the file of "
                + given.name()
                + " may be at most "
                + new Memory(limit));
      }
      return text.text().replaceFirst("^\uFEFF", "").lines().toList();
    } catch (IOException e) {
      throw failure.apply(given.text() + ": " + e.getMessage());
    }
  }

  /** The submitter's variables that the request passes on. */
  public static Environment exported(Invocation call, JobRequest request) {
    Set<String> display = request.is(Launch.FORWARD_X11) ? DISPLAY_VARIABLES : Set.of();
    Export export = request.get(Launch.EXPORT).orElse(Export.ALL);
    return export
        .from(call.environment())
        .overlaidWith(call.environment().keeping(display::contains));
  }

  /** With more variables for the job, which win over those that it has. */
  public static JobRequest withVariables(JobRequest request, List<Export.Named> variables) {
    Sourced<Export> own = request.sourced(Launch.EXPORT).orElseThrow();
    List<Export.Named> named =
        Stream.concat(own.value().named().stream(), variables.stream()).toList();
    return request.with(
        Launch.EXPORT, new Export(own.value().all(), named, own.value().except()), own.origin());
  }

  public static void checkJobsAreTaken(Invocation call) throws RefusedException {
    if (call.whyNoJobs().isPresent()) {
      throw new RefusedException(new Refusal.Unavailable(call.whyNoJobs().get()));
    }
  }

  public static String explanation(Mistake mistake) {
    return DiagnosticText.of(mistake.diagnostic()).stripTrailing();
  }

  /** The arguments that run a script under a name. More may be added for the script. */
  public static List<Bytes> bash(ShellScript script, String name) {
    return new ArrayList<>(
        List.of(Bytes.of("/bin/bash"), Bytes.of("-pc"), script.toBytes(), Bytes.of(name)));
  }
}
