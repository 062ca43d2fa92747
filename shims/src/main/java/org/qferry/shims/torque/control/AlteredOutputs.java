package org.qferry.shims.torque.control;

import java.util.Optional;
import java.util.Set;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.OutputPaths;
import org.qferry.shims.torque.view.TorqueJob;

/** What {@code qalter}'s options mean for a job's output files. */
record AlteredOutputs(ShimCall call) {

  Change.Alter withOutputs(JobRequest old, JobRequest changes) {
    if (!call.hasAny("-o", "-e", "-j", "-k")
        && !(call.has("-N") && old.isWrittenFor(Dialect.PBS))) {
      return new Change.Alter(changes, Set.of());
    }
    OutputPaths was = OutputPaths.of(old);
    PathTemplate stdout = path(changes.get(Launch.STDOUT), old, 'o', was.stdout());
    PathTemplate stderr = path(changes.get(Launch.STDERR), old, 'e', was.stderr());
    // A new name does not rename the files.
    OutputPaths paths = new OutputPaths(stdout, stderr).named(old.name());
    String join =
        call.value("-j")
            .or(() -> old.attribute("Join_Path"))
            .orElse(old.has(Launch.STDERR) || call.has("-e") ? "n" : "oe");
    Origin origin = new Origin.CommandLine("of qalter");
    OutputFile first = new OutputFile(join.equals("eo") ? paths.stderr() : paths.stdout(), false);
    JobRequest altered = changes.without(Launch.STDERR).with(Launch.STDOUT, first, origin);
    return join.equals("n")
        ? new Change.Alter(
            altered.with(Launch.STDERR, new OutputFile(paths.stderr(), false), origin), Set.of())
        : new Change.Alter(altered, Set.of(Launch.STDERR));
  }

  private PathTemplate path(
      Optional<OutputFile> given, JobRequest old, char letter, PathTemplate was) {
    boolean noLongerKept =
        call.has("-k") && old.attribute("Keep_Files").orElse("n").indexOf(letter) >= 0;
    return given.map(OutputFile::path).orElse(noLongerKept ? OutputPaths.usual(old, letter) : was);
  }

  /** A running job's files are fixed, so qstat must go on showing them under its old name. */
  Change.Alter relabelled(Job job, JobRequest changes) {
    if (!call.has("-N")
        || job.id().index().isPresent()
        || job.request().attribute("Output_Path").isPresent()) {
      return new Change.Alter(changes, Set.of());
    }
    TorqueJob shown = new TorqueJob(job, call.cluster());
    OutputPaths paths = OutputPaths.of(job.request());
    return new Change.Alter(
        changes
            .withAttribute("Output_Path", OutputPaths.show(paths.stdout(), shown))
            .withAttribute("Error_Path", OutputPaths.show(paths.stderr(), shown)),
        Set.of());
  }
}
