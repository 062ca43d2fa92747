package org.qferry.translators.script.slurm;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.translators.script.GivenOption;
import org.qferry.translators.script.Reading;
import org.qferry.translators.script.options.Paths;
import org.qferry.translators.script.options.Values;

/** The options in force and their final values, by name, as {@code sbatch -v} lists them. */
public final class DefinedOptions {
  private DefinedOptions() {}

  public static SortedMap<String, String> of(Reading reading, String submitDirectory) {
    SortedMap<String, String> defined = new TreeMap<>();
    JobRequest request = reading.request();
    String start =
        request
            .get(Launch.START_DIRECTORY)
            .orElse(Paths.SUBMIT_DIRECTORY)
            .toString()
            .replace(Paths.SUBMIT_DIRECTORY.toString(), submitDirectory);
    for (GivenOption given : reading.options()) {
      String text = given.text();
      String value =
          switch (given.name()) {
            case "--chdir" -> start;
            case "--output", "--error", "--input" ->
                text.startsWith("/") ? text : start + "/" + text;
            case "--gres" ->
                Values.list(text).stream().map(item -> "gres:" + item).collect(joining(","));
            case "--time" ->
                request.get(Limits.WALLTIME).map(SlurmValues::printTime).orElse("UNLIMITED");
            case "--time-min" ->
                request.get(Limits.LEAST_WALLTIME).map(SlurmValues::printTime).orElse("UNLIMITED");
            case "--mem", "--mem-per-cpu", "--mem-per-gpu", "--tmp" -> shortSize(text);
            case "--mail-type" ->
                request.attribute("mail-type").orElse(text).toUpperCase(Locale.ROOT);
            case "--verbose" ->
                Long.toString(
                    reading.options().stream().filter(o -> o.name().equals("--verbose")).count());
            case "--exclusive" -> text.isEmpty() ? "exclusive" : text;
            default -> given.value().isEmpty() ? "set" : text;
          };
      defined.put(given.name().substring(2), value);
    }
    return defined;
  }

  private static String shortSize(String text) {
    try {
      return SlurmValues.printSize(SlurmValues.size(text)).replace("M", "");
    } catch (SyntaxException alreadyReported) {
      return text;
    }
  }
}
