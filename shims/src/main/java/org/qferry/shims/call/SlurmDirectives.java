package org.qferry.shims.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/**
 * Lets qsub and bsub take a script that has only {@code #SBATCH} lines, such as a translated one.
 */
public final class SlurmDirectives {
  /** They make a job one of sbatch's in ways that the old commands cannot show. */
  private static final Set<Key<JobRequest, ?>> OF_SBATCH_ITSELF =
      Set.of(Timing.OWN_ELEMENT_NUMBERS, Layout.TASKS_FOLLOW_CPUS);

  /** The options that shape a job in ways that no old one does. */
  private static final Pattern FOR_SBATCH_ONLY =
      Pattern.compile(
          "--(ntasks-per-(core|socket|gpu)|sockets-per-node|cores-per-socket|threads-per-core|extra-node-info|hint"
              + "|distribution|overcommit|oversubscribe|contiguous|spread-job|use-min-nodes|cpus-per-gpu|gpus-per-socket|gres-flags)");

  private SlurmDirectives() {}

  /** What the script's lines ask for, but where the command line says otherwise. */
  public static Reading under(Reading own, Optional<SourceFile> script, ShimCall call) {
    if (script.isEmpty()
        || !own.directives().isEmpty()
        || !script.get().raw().contains("#SBATCH")
        || !own.mistakes().isEmpty()) {
      return own;
    }
    Context context =
        call.context(call.environment().keeping(name -> !name.matches("(SBATCH|SLURM)_.*")));
    Reading slurm = JobReaders.of(Dialect.SLURM).read(CommandLine.EMPTY, script, context);
    if (slurm.directives().isEmpty()) {
      return own;
    }
    List<Mistake> mistakes = new ArrayList<>();
    // The old command has no words for what is wrong with another's option.
    slurm
        .mistakes()
        .forEach(
            mistake ->
                mistakes.add(
                    new Mistake(ScriptCode.FOREIGN_DIRECTIVE, "", "", "", mistake.diagnostic())));
    for (GivenOption given : slurm.options()) {
      if (FOR_SBATCH_ONLY.matcher(given.name()).matches()
          || (given.name().equals("--nodes") && !given.text().matches("([0-9]+)(-\\1)?"))) {
        mistakes.add(
            Mistake.of(
                    ScriptCode.FOREIGN_DIRECTIVE,
                    given,
                    call.command() + " cannot give a job " + given)
                .withRemedy("Submit the script with sbatch."));
      }
    }
    return new Reading(
        merged(own.request(), slurm.request()),
        Stream.concat(own.diagnostics().stream(), slurm.diagnostics().stream()).toList(),
        mistakes,
        own.script(),
        own.options(),
        own.directives());
  }

  private static JobRequest merged(JobRequest own, JobRequest slurm) {
    JobRequest asked = slurm;
    JobRequest usual = own;
    for (Key<JobRequest, ?> key :
        Stream.concat(own.settings().keys().stream(), OF_SBATCH_ITSELF.stream()).toList()) {
      if (OF_SBATCH_ITSELF.contains(key)
          || isWritten(own, key)
          || (key.equals(Labels.NAME) && !isWritten(slurm, key))) {
        asked = asked.without(key);
      } else if (key.equals(Launch.STDERR)) {
        // To sbatch, stderr goes with stdout unless it is named.
        usual = usual.without(key);
      }
    }
    if (own.attribute("Join_Path").filter(join -> !join.equals("n")).isPresent()) {
      asked = asked.without(Launch.STDERR);
    }
    return usual.overlaidWith(new JobRequest(own.dialect(), asked.settings(), Map.of()));
  }

  private static boolean isWritten(JobRequest request, Key<JobRequest, ?> key) {
    return request.origin(key).filter(origin -> !(origin instanceof Origin.Default)).isPresent();
  }
}
