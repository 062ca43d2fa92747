package org.qferry.scripts.pipeline;

import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.text.Script;

/** Finds the calls that may follow a ulimit, which only sbatch would pass on to the job. */
final class SubmitterLimits {
  /** No job is the worse for a limit that is lifted. */
  private static final LinePattern SETS_LIMIT =
      LinePattern.of(
          "(\\bulimit(\\s+-\\w+)*|^\\s*limit\\s+\\w+)\\s+[\\d$\"]|\\bsetrlimit\\b", "limit");

  private final CallGraph graph;
  private final Set<Script> setters;

  SubmitterLimits(CallGraph graph) {
    this.graph = graph;
    this.setters =
        graph.scripts().stream()
            .filter(script -> !graph.calls().isEmpty() && setsLimit(script))
            .map(Script::host)
            .collect(Collectors.toSet());
  }

  /** The job scripts that it makes do not count. */
  private boolean setsLimit(Script script) {
    return script.find(SETS_LIMIT).anyMatch(line -> !graph.isExplained(script, line.start()));
  }

  /** By the call's own script, the job round it, a file that it runs, or a script outside jobs. */
  boolean mayBeSetBefore(OldCall call) {
    Script caller = call.script().host();
    FileUses uses = graph.uses();
    return setters.contains(caller)
        || uses.jobsAround(call).anyMatch(setters::contains)
        || setters.stream()
            .filter(script -> !graph.jobs().containsKey(script))
            .anyMatch(
                script -> !uses.isRunByAJob(script) || uses.programsOf(caller).contains(script));
  }
}
