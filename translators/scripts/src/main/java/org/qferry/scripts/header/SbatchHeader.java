package org.qferry.scripts.header;

import java.util.List;
import java.util.Optional;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;

/**
 * A request in Slurm's terms.
 *
 * @param request with the old site's defaults
 * @param move goes to the start directory, where {@code --chdir} cannot
 * @param obstacles those of the diagnostics by which the job could give other results
 */
public record SbatchHeader(
    JobRequest request,
    List<SbatchOption> options,
    Optional<SetupStep> move,
    List<SetupStep> setup,
    List<Diagnostic> diagnostics,
    List<Diagnostic> obstacles) {
  public boolean has(String option) {
    return options.stream().anyMatch(each -> each.name().equals(option));
  }
}
