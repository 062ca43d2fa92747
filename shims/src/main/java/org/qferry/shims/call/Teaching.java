package org.qferry.shims.call;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.CommandTranslator;
import org.qferry.scripts.common.TranslateOptions;

/**
 * With {@code QFERRY_TEACH=1}, an old command also prints its Slurm equivalent on stderr, so that
 * users learn the new system while they use the old.
 */
public record Teaching(ShimCall call) {
  private boolean isOn() {
    return call.environment().get("QFERRY_TEACH").filter(value -> !value.matches("0?")).isPresent();
  }

  void showEquivalent() throws Complaint {
    if (isOn()) {
      call.declaration().inSlurm(this::values).forEach(this::say);
    }
  }

  private List<String> values(String name) throws Complaint {
    List<String> first = call.operands().stream().limit(1).toList();
    return switch (name) {
      case "operands" -> call.operands();
      case "first" -> first;
      case "others" -> call.operandsAfter(1);
      case "ids" -> ids(call.operands());
      case "firstId" -> ids(first);
      case "otherIds" -> ids(call.operandsAfter(1));
      case "onlyId" -> ids(call.operands()).size() == 1 ? ids(call.operands()) : List.of();
      default ->
          name.startsWith("-")
              ? call.value(name).stream().toList()
              : call.family().slurmValue(call, name);
    };
  }

  private List<String> ids(List<String> operands) {
    return operands.stream().flatMap(operand -> call.family().slurmIds(call, operand)).toList();
  }

  /** Shows the command's counterpart with these arguments. Empty ones are left out. */
  public void show(Stream<String> arguments) {
    Stream<String> words = arguments.filter(word -> !word.isEmpty()).map(PlainCommands::quote);
    say(Stream.concat(Stream.of(call.declaration().counterpart()), words).collect(joining(" ")));
  }

  /**
   * @param stdin what to call the script, if it is not among the arguments
   */
  public void showSubmission(
      Dialect dialect, List<Bytes> arguments, Optional<SourceFile> script, Optional<String> stdin) {
    if (isOn()) {
      CommandTranslator translator =
          new CommandTranslator(TranslateOptions.at(call.site(), call.now()), path -> script);
      Optional<Bytes> line = translator.translate(dialect, arguments, stdin).result();
      say(
          line.map(Bytes::text)
              .orElse("# no Slurm command is certain to do the same; qferry translate says why"));
    }
  }

  public void showUpdate(JobId job, Change.Alter change) {
    JobRequest to = change.changes();
    Optional<List<Chunk>> chunks = to.get(Resources.CHUNKS);
    List<String> fields =
        Stream.of(
                field("JobName", to.get(Labels.NAME)),
                field("Partition", to.get(Labels.QUEUES).map(Teaching::partitions)),
                field("Account", to.get(Labels.ACCOUNT).map(SlurmNames::account)),
                field("TimeLimit", to.get(Limits.WALLTIME).map(SlurmValues::printTime)),
                field("NumNodes", to.attribute("Resource_List.nodect")),
                field(
                    "NumTasks", chunks.map(all -> all.stream().mapToInt(Chunk::fewestTasks).sum())),
                field("StartTime", to.get(Timing.BEGIN).map(this::moment)),
                field("Dependency", to.get(Timing.DEPENDENCY).flatMap(SlurmDependencies::print)),
                change.removed().contains(Timing.DEPENDENCY) ? "Dependency=" : "",
                field("MailUser", to.get(Labels.MAIL_TO).map(users -> String.join(",", users))),
                field(
                    "ArrayTaskThrottle",
                    to.get(Timing.ARRAY)
                        .map(ArraySpec::atOnce)
                        .filter(OptionalInt::isPresent)
                        .map(OptionalInt::getAsInt)))
            .filter(field -> !field.isEmpty())
            .toList();
    show(Stream.concat(Stream.of("JobId=" + SlurmValues.printId(job)), fields.stream()));
    if (fields.size() < call.options().names().size()) {
      say("# for the other options, see JOBS in scontrol(1)");
    }
  }

  public String moment(Instant time) {
    return SlurmValues.printMoment(time, call.now().getZone());
  }

  public static String partitions(List<String> queues) {
    return queues.stream().map(SlurmNames::partition).collect(joining(","));
  }

  /** {@code Name=value}, or an empty word if there is no value. */
  public static String field(String name, Optional<?> value) {
    return value.map(present -> name + "=" + present).orElse("");
  }

  private void say(String line) {
    if (isOn()) {
      call.err().println("slurm: " + DiagnosticText.visible(line));
    }
  }
}
