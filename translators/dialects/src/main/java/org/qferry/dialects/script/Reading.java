package org.qferry.dialects.script;

import java.util.List;
import java.util.Optional;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;

/**
 * What a reader made of a submission.
 *
 * @param request incomplete if there are mistakes
 * @param diagnostics every finding, the mistakes' too
 * @param mistakes the errors, in the order found
 * @param script the bytes to run; empty if there is nothing to run, as for {@code qsub -I}
 * @param options those in force, once precedence has been applied
 * @param directives the script's lines that were read as directives
 */
public record Reading(
    JobRequest request,
    List<Diagnostic> diagnostics,
    List<Mistake> mistakes,
    Bytes script,
    List<GivenOption> options,
    List<Directive> directives) {

  public Optional<GivenOption> option(String name) {
    return options.stream().filter(option -> option.name().equals(name)).reduce((a, b) -> b);
  }
}
