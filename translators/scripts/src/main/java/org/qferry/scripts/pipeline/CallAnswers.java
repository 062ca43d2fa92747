package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.PassedAnswers;
import org.qferry.scripts.call.Replies;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.text.Script;

/** What a pipeline does with the answer of each of its calls. */
final class CallAnswers {
  private record Needs(boolean isReadByOwnScript, boolean isReadByOthers, boolean wholeId) {
    Needs and(Needs other) {
      return new Needs(
          isReadByOwnScript || other.isReadByOwnScript,
          isReadByOthers || other.isReadByOthers,
          wholeId || other.wholeId);
    }
  }

  /** A line that has a job's id with its server's name, and does more than to show it. */
  private static final LinePattern USES_WHOLE_ID =
      LinePattern.of(
          "^(?!\\s*(?:echo|printf)\\b[^>|]*$|\\s*#(?!PBS)|.*cut -).*PBS_JOBID(?![%/])",
          "PBS_JOBID");

  private final Map<Script, PassedAnswers> passed = new HashMap<>();
  private final boolean usesWholeId;
  private final Map<Script, Replies> replies = new HashMap<>();
  private final Set<Script> readByOthers = new HashSet<>();
  private final Set<String> filesTakenApart = new HashSet<>();
  private final boolean hasPbsArrays;

  /** By the call, or by its function, which answers all of its uses in the same way. */
  private final Map<Object, Needs> needs = new HashMap<>();

  CallAnswers(PipelineScripts pipeline, CallGraph graph, boolean hasPbsArrays) {
    this.hasPbsArrays = hasPbsArrays;
    this.usesWholeId = !graph.calls().isEmpty() && pipeline.contains(USES_WHOLE_ID);
    for (Script script : graph.calls().isEmpty() ? Set.<Script>of() : graph.scripts()) {
      filesTakenApart.addAll(replies.computeIfAbsent(script, Replies::new).filesTakenApart());
      script.syntax().commands().stream()
          .filter(ShellCommand::isCaptured)
          .flatMap(command -> command.words().stream().limit(2))
          .flatMap(word -> pipeline.namedIn(script, script.value(word)))
          .forEach(readByOthers::add);
    }
    for (OldCall call : graph.calls()) {
      call.outlets().forEach(outlet -> needs.merge(keyOf(call), needsOf(outlet), Needs::and));
    }
  }

  private static Object keyOf(OldCall call) {
    return call.function().isPresent() ? call.function().get() : call;
  }

  private Needs needsOf(OldCall.Outlet outlet) {
    Replies own = replies.computeIfAbsent(outlet.script(), Replies::new);
    return new Needs(
        own.mayBeRead(outlet.command()),
        readByOthers.contains(outlet.script()),
        own.needsWholeId(outlet.command(), hasPbsArrays)
            // It may meet the id that the job has of itself, as in the name of a file.
            || (usesWholeId
                && passed
                    .computeIfAbsent(outlet.script(), PassedAnswers::new)
                    .include(outlet.command()))
            || own.filesWithAnswerOf(outlet.command()).anyMatch(filesTakenApart::contains));
  }

  private Needs of(OldCall call) {
    return requireNonNull(needs.get(keyOf(call)));
  }

  boolean isReadByOwnScript(OldCall call) {
    return of(call).isReadByOwnScript;
  }

  /** By its own script, or by one that runs that. */
  boolean isRead(OldCall call) {
    return of(call).isReadByOwnScript || of(call).isReadByOthers;
  }

  /** Whether the id that qsub prints must have the server's name. */
  boolean needsWholeId(OldCall call) {
    return call.isOfPbs() && of(call).wholeId;
  }
}
