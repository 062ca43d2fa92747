package org.qferry.slurm.site;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.cluster.Caller;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.LuaField;
import org.qferry.model.Bytes;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.conf.SiteTable;

/**
 * What slurmctld has of the two files beside slurm.conf that it does not show by itself.
 *
 * @param commands those of {@link #COMMANDS}
 * @param seesMarker absent if job_submit.lua gave no answer, and the files were read on this host
 */
public record TableQuery(
    Optional<SiteTable> table, List<String> commands, Optional<Boolean> seesMarker) {
  /** A JSON list of qmgr's commands. They keep the wording of changes; Slurm keeps the changes. */
  public static final String COMMANDS = "qferry-qmgr.json";

  /** With hexadecimal digits after it, an empty file that job_submit.lua is asked to look for. */
  public static final String MARKER = ".qferry-";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern ANSWER = Pattern.compile("qferry:site=(\\{.*\\})");
  private static final Duration FOR_THE_ANSWER = Duration.ofMinutes(3);
  private static final int LARGEST_FILE = 16 << 20;

  /**
   * job_submit.lua answers a job for the partition {@code qferry:site}, and refuses it. One that a
   * site or an earlier qferry wrote does not.
   *
   * @param marker the digits of one, or none
   */
  public static TableQuery ask(Slurm slurm, Config config, String marker) throws IOException {
    if (config.hasJobSubmitScript()) {
      List<String> words =
          List.of("srun", "--test-only", "--partition=qferry:site:" + marker, "true");
      // Any refusal is an answer, even that of a full queue, which asks to be tried again.
      Answer answer = slurm.persist(() -> slurm.askOnce(words, FOR_THE_ANSWER), Answer::isSilence);
      if (answer.isSilence()) {
        throw slurm.unanswered(answer, "");
      }
      Matcher told = ANSWER.matcher(answer.result().stderr());
      if (told.find()) {
        return parse(slurm, told.group(1));
      }
    }
    Caller caller = slurm.asker();
    String script = config.hasJobSubmitScript() ? read(caller, config, SiteTable.FILE).raw() : "";
    List<String> commands = commands(slurm, read(caller, config, COMMANDS).text());
    try {
      return new TableQuery(SiteTable.in(script), commands, Optional.empty());
    } catch (SyntaxException notOfConstants) {
      return new TableQuery(Optional.empty(), commands, Optional.empty());
    }
  }

  /** Empty if the caller cannot read it. */
  private static Bytes read(Caller caller, Config config, String name) {
    Caller.Part file =
        new Caller.Part(Bytes.of(config.file().resolveSibling(name).toString()), 0, LARGEST_FILE);
    try {
      return caller.read(caller.account(), List.of(file)).get(0);
    } catch (IOException unreadable) {
      return Bytes.EMPTY;
    }
  }

  private static TableQuery parse(Slurm slurm, String raw) throws IOException {
    Map<String, LuaField> fields = new HashMap<>();
    try {
      LuaField.parseTable(raw).forEach(field -> fields.put(field.name().orElse(""), field));
    } catch (SyntaxException e) {
      throw (IOException)
          Table.unreadable("job_submit.lua's table: " + e.getMessage()).initCause(e);
    }
    Function<String, Optional<LuaField>> field = name -> Optional.ofNullable(fields.get(name));
    return new TableQuery(
        field.apply("site").map(site -> SiteTable.of(site.fields(), raw)),
        commands(slurm, field.apply("qmgr").map(LuaField::value).orElse("")),
        field.apply("sees_marker").map(sees -> sees.value().equals("true")));
  }

  private static List<String> commands(Slurm slurm, String json) {
    try {
      return json.isBlank()
          ? List.of()
          : JSON.readTree(json).valueStream().map(JsonNode::asText).toList();
    } catch (IOException e) {
      slurm
          .caller()
          .warn(
              "qferry: warning: "
                  + COMMANDS
                  + " beside slurm.conf is not a JSON list of texts, and is passed over\n");
      return List.of();
    }
  }

  /** As the file of {@link #COMMANDS} has them, one on a line. */
  public static String json(List<String> commands) {
    return commands.stream()
        .map(line -> "  " + JSON.valueToTree(line))
        .collect(joining(",\n", "[\n", "\n]\n"));
  }
}
