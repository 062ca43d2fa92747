package org.qferry.dialects.slurm.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.Option;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.source.Origin;

/** The variables that sbatch takes for options. */
final class SbatchVariables {
  /** The variable of each of these is SBATCH_ and its name. */
  private static final String REGULAR =
      "account acctg-freq batch clusters constraint container core-spec cpus-per-gpu delay-boot"
          + " distribution error exclusive export get-user-env gpu-bind gpu-freq gpus gpus-per-node"
          + " gpus-per-socket gpus-per-task gres gres-flags hint ignore-pbs input job-name mem-bind"
          + " mem-per-cpu mem-per-gpu network no-kill no-requeue open-mode output overcommit partition"
          + " power profile qos requeue reservation signal spread-job thread-spec threads-per-core"
          + " use-min-nodes wait wait-all-nodes wckey consolidate-segments container-id container-type"
          + " spread-segments tres-bind tres-per-task";

  private static final Map<String, String> OPTIONS = new LinkedHashMap<>();

  static {
    for (String name : REGULAR.split(" ")) {
      OPTIONS.put("SBATCH_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), "--" + name);
    }
    OPTIONS.put("SBATCH_ARRAY_INX", "--array");
    OPTIONS.put("SBATCH_DEBUG", "--verbose");
    OPTIONS.put("SBATCH_MEM_PER_NODE", "--mem");
    OPTIONS.put("SBATCH_REQ_SWITCH", "--switches");
    OPTIONS.put("SBATCH_SEGMENT_SIZE", "--segment");
    OPTIONS.put("SBATCH_TIMELIMIT", "--time");
    OPTIONS.put("SLURM_CLUSTERS", "--clusters");
    OPTIONS.put("SLURM_HINT", "--hint");
  }

  private SbatchVariables() {}

  static List<GivenOption> in(Environment environment) {
    List<GivenOption> options = new ArrayList<>();
    OPTIONS.forEach(
        (variable, name) ->
            environment
                .bytes(variable)
                .flatMap(value -> option(name, value, new Origin.Variable(variable)))
                .ifPresent(options::add));
    return options;
  }

  private static Optional<GivenOption> option(String name, Bytes value, Origin origin) {
    // SBATCH_REQUEUE was a switch before --requeue took a value.
    boolean isSwitch =
        name.equals("--requeue")
            ? !value.text().equalsIgnoreCase("expedite")
            : SbatchOptions.TABLE.spelled(name).orElseThrow().arity() == Option.Arity.NONE;
    if (!isSwitch) {
      return Optional.of(new GivenOption(name, Optional.of(value), origin));
    }
    boolean on = value.text().matches("(?i)|yes|[1-9][0-9]*");
    return on ? Optional.of(new GivenOption(name, Optional.empty(), origin)) : Optional.empty();
  }
}
