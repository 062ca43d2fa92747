package org.qferry.scripts.job;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** Writes dependencies and job ids that are known only at run time. */
public final class RunTimeDependencies {
  private static final Pattern PBS_TERM =
      Pattern.compile(
          "(after|afterok|afternotok|afterany|afterokarray|afteranyarray)(:(?![0-9]|.*]\\[)[^:]*)*");
  private static final Pattern LSF_TERM =
      Pattern.compile(
          "\\s*(?:(done|post_done|ended|exit)\\s*\\(\\s*)?([\"']?)([^\\s()!,\\[\"']+)\\2(?:\\s*\\))?\\s*");

  /** After an array's name: each element waits for its counterpart there. */
  public static final String EACH_ELEMENT = "[*]";

  private static final Map<String, String> TYPES =
      Map.of("done", "afterok", "post_done", "afterok", "ended", "afterany", "exit", "afternotok");

  private final PipelineFacts facts;
  private final Unknowns unknowns;

  public RunTimeDependencies(PipelineFacts facts) {
    this.facts = facts;
    this.unknowns = facts.unknowns();
  }

  /** The value of {@code depend=}, for {@code --dependency}. */
  String ofQsub(String text, Script caller) throws Uncertain {
    for (String value : facts.values().of(text)) {
      for (String term : value.split(",")) {
        // What follows the kind can only be a list of ids.
        String closed =
            term.replaceFirst("^(after(?:ok|notok|any)(?:array)?)" + unknowns.pattern(), "$1:");
        Uncertain.unless(
            term.isEmpty() || PBS_TERM.matcher(closed).matches(),
            unknowns.get(term).isPresent()
                ? "its dependency is known only when it runs"
                : "Slurm cannot wait for " + term);
      }
    }
    boolean hidesArrays =
        unknowns.in(text).stream()
            .flatMap(word -> facts.values().of(word).stream())
            .anyMatch(value -> value.contains("array"));
    String plain = withOwnId(text.replaceAll("(afterok|afterany)array", "$1").replace("[]", ""));
    return hidesArrays || holdsOldId(plain) ? caller.call(ShellFunction.SLURM_IDS, text) : plain;
  }

  /** PBS job ids, as Slurm's commands take them. */
  public String pbsIds(String text, Script caller) {
    String plain = withOwnId(text.replace("[]", ""));
    return holdsOldId(plain) ? caller.call(ShellFunction.SLURM_IDS, text) : plain;
  }

  /** The last element of an array has the whole array's number. */
  private String withOwnId(String text) {
    return unknowns.replace(
        text,
        word -> {
          Unknowns.Unknown unknown = unknowns.get(word).orElseThrow();
          return unknown.variable().equals(Optional.of("PBS_JOBID")) && !facts.hasPbsArrays()
              ? unknowns.added(unknown.owner(), "$SLURM_JOB_ID")
              : word;
        });
  }

  private boolean holdsOldId(String text) {
    List<String> values = facts.values().of(text);
    return values.stream().anyMatch(value -> value.matches(".*[.\\[].*"))
        || sources(values.stream())
            .filter(source -> !source.equals("$SLURM_JOB_ID"))
            .anyMatch(
                source ->
                    facts.keepsOldIds()
                        || source.contains("PBS_JOBID")
                        || (facts.copiesJobId() && !source.contains("qsub")));
  }

  /**
   * The value of {@code -w}, for {@code --dependency}.
   *
   * @param caller nothing if names cannot be looked up at the right moment
   */
  String ofBsub(String text, Optional<Script> caller) throws Uncertain {
    List<String> values = facts.values().of(text);
    String all = String.join(" ", values);
    boolean isAny = all.contains("||");
    Uncertain.unless(!isAny || !all.contains("&&"), "Slurm cannot mix && and || in a dependency");
    Uncertain.unless(
        !isAny || !all.contains("*"), "Slurm cannot join several jobs of one name with ||");
    for (String value : values) {
      Uncertain.unless(
          unknowns.get(value.strip()).isEmpty() || isId(value.strip()),
          "its dependency is known only when it runs");
      for (String term : value.split("&&|\\|\\|")) {
        Matcher parts =
            LSF_TERM.matcher(term.contains("done") ? term.replace(EACH_ELEMENT, "") : term);
        Uncertain.unless(
            term.isBlank()
                || (parts.matches()
                    && (parts.group(1) != null) == term.contains(")")
                    && !parts.group(3).matches("[0-9]+")
                    && !("exit".equals(parts.group(1)) && facts.hasLsfArrays())),
            "Slurm cannot wait for " + term.strip());
      }
    }
    StringJoiner byId = new StringJoiner(isAny ? "?" : ",");
    for (String term : text.split("&&|\\|\\|")) {
      Matcher parts = LSF_TERM.matcher(term);
      if (!parts.matches() || !isId(parts.group(3))) {
        Uncertain.unless(
            caller.isPresent(), "the jobs that it waits for must be looked up as it is submitted");
        return caller.orElseThrow().call(ShellFunction.DEPENDENCY_BY_NAME, text.strip());
      }
      byId.add(TYPES.get(Objects.toString(parts.group(1), "done")) + ":" + parts.group(3));
    }
    return byId.toString();
  }

  /** Whether it can only be what a call printed, or a job's own number. */
  private boolean isId(String text) {
    List<String> values = facts.values().of(text);
    return values.stream().allMatch(value -> unknowns.get(value).isPresent())
        && sources(values.stream()).allMatch(source -> source.matches("(?s).*(bsub|LSB_JOBID).*"));
  }

  private Stream<String> sources(Stream<String> values) {
    return values
        .flatMap(value -> unknowns.in(value).stream())
        .map(word -> unknowns.get(word).orElseThrow().written());
  }
}
