package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.text.Script;

/** What a pipeline does elsewhere that makes a call mean more than its words say. */
final class CallOverrides {
  /** The variables that each submit command obeys, and sbatch does not. */
  private static final Map<String, List<String>> OBEYED =
      Map.of(
          "qsub", List.of("PBS_DEFAULT", "PBS_DPREFIX"),
          "bsub", List.of("LSB_DEFAULTQUEUE", "LSB_DEFAULTPROJECT", "LSB_UNIXGROUP"));

  private CallOverrides() {}

  static void leaveCalls(PipelineScripts pipeline, CallGraph graph) {
    Map<String, String> causes = new HashMap<>();
    OBEYED.forEach(
        (command, variables) ->
            variables.stream()
                .filter(pipeline.values()::isAssigned)
                .forEach(
                    name -> causes.put(command, "the pipeline sets " + name + ", which it obeys")));
    pipeline
        .byFile()
        .forEach(
            (file, script) ->
                Stream.concat(
                        Stream.of(file.location().substring(file.location().lastIndexOf('/') + 1)),
                        namesDefinedIn(script))
                    .forEach(
                        name ->
                            causes.put(
                                name,
                                script.source().path() + " defines a " + name + " of its own")));
    for (OldCall call : graph.calls()) {
      if (call.command().isPresent() && causes.containsKey(call.name())) {
        graph.left().leave(call, requireNonNull(causes.get(call.name())));
      }
    }
  }

  private static Stream<String> namesDefinedIn(Script script) {
    return Stream.concat(
        script.syntax().functions().keySet().stream(),
        script.syntax().commands().stream()
            .filter(command -> command.name().equals("alias") && !command.arguments().isEmpty())
            .map(alias -> script.value(alias.arguments().get(0)).split("=", 2)[0]));
  }
}
