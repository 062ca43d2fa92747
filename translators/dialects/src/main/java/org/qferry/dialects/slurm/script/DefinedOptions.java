package org.qferry.dialects.slurm.script;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.Paths;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;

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
                OptionValues.list(text).stream().map(item -> "gres:" + item).collect(joining(","));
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
