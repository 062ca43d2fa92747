package org.qferry.slurm.submit;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How Slurm is to keep a job within its job group's limit.
 *
 * @param name to send the job under
 * @param conditions for {@code --dependency}
 * @param atOnce how many of an array's elements may run
 */
public record JobGroupTerms(Optional<String> name, List<String> conditions, OptionalInt atOnce) {
  static final JobGroupTerms NONE =
      new JobGroupTerms(Optional.empty(), List.of(), OptionalInt.empty());
}
