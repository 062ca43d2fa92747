package org.qferry.shims.torque.control;

import java.util.List;
import java.util.Set;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.source.Origin;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.OutputPaths;
import org.qferry.shims.torque.view.TorqueJob;

/** What {@code qalter}'s options mean for a job's output files. */
record AlteredOutputs(Options options, Cluster cluster) {

  Change.Alter withOutputs(JobRequest old, JobRequest changes) {
    if (!options.hasAny("-o", "-e", "-j", "-k")
        && !(options.has("-N") && old.isWrittenFor(Dialect.PBS))) {
      return new Change.Alter(changes, Set.of());
    }
    OutputPaths was = OutputPaths.of(old);
    // A new name does not rename the files.
    OutputPaths paths =
        new OutputPaths(
                changes
                    .get(Launch.STDOUT)
                    .map(OutputFile::path)
                    .orElse(noLongerKept(old, 'o') ? OutputPaths.usual(old, 'o') : was.stdout()),
                changes
                    .get(Launch.STDERR)
                    .map(OutputFile::path)
                    .orElse(noLongerKept(old, 'e') ? OutputPaths.usual(old, 'e') : was.stderr()))
            .named(old.name());
    String join =
        options
            .value("-j")
            .or(() -> old.attribute("Join_Path"))
            .orElse(old.has(Launch.STDERR) || options.has("-e") ? "n" : "oe");
    Origin origin = new Origin.CommandLine("of qalter");
    JobRequest altered =
        changes
            .without(Launch.STDERR)
            .with(
                Launch.STDOUT,
                new OutputFile(join.equals("eo") ? paths.stderr() : paths.stdout(), false),
                origin);
    return join.equals("n")
        ? new Change.Alter(
            altered.with(Launch.STDERR, new OutputFile(paths.stderr(), false), origin), Set.of())
        : new Change.Alter(altered, Set.of(Launch.STDERR));
  }

  private boolean noLongerKept(JobRequest old, char letter) {
    return options.has("-k") && old.attribute("Keep_Files").orElse("n").indexOf(letter) >= 0;
  }

  /** A running job's files are settled, so qstat must go on showing them under its old name. */
  Change.Alter relabelled(Job job, JobRequest changes) {
    if (!options.has("-N")
        || job.id().index().isPresent()
        || job.request().attribute("Output_Path").isPresent()) {
      return new Change.Alter(changes, Set.of());
    }
    TorqueJob shown = new TorqueJob(List.of(job), false, cluster);
    OutputPaths paths = OutputPaths.of(job.request());
    return new Change.Alter(
        changes
            .withAttribute("Output_Path", OutputPaths.show(paths.stdout(), shown))
            .withAttribute("Error_Path", OutputPaths.show(paths.stderr(), shown)),
        Set.of());
  }
}
