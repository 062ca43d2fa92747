package org.qferry.dialects.lsf.script;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Origin;

/** LSF's ways to write a time, a size and a resource requirement. */
public final class LsfValues {
  private static final Pattern TIME =
      Pattern.compile("(?:([0-9]{1,6}):)?([0-9]{1,9}(?:\\.[0-9]{1,9})?)(?:/[^/]+)?");
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,19}(?:\\.[0-9]{0,9})?)(?:([KMGTP])B?)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern MOMENT = Pattern.compile("[0-9]{1,4}(?::[0-9]{1,2}){1,4}");

  private static final Pattern JOB_GROUP = Pattern.compile("(?=.*[^/])[^\\s\\p{Cntrl}]{1,200}");

  private LsfValues() {}

  /** {@code [hours:]minutes}. A host or model to scale by, after a slash, is allowed and unused. */
  public static Duration time(String text) throws SyntaxException {
    Matcher parts = OptionValues.match(TIME, text, "[hours:]minutes");
    return Duration.ofHours(OptionValues.field(parts, 1))
        .plusSeconds(Math.round(Double.parseDouble(parts.group(2)) * 60));
  }

  public static Memory size(String text, Memory bareUnit) throws SyntaxException {
    Matcher parts = OptionValues.match(SIZE, text, "a number, perhaps with KB, MB, GB or TB");
    return OptionValues.size(
        parts.group(1),
        parts.group(2) == null ? bareUnit.bytes() : OptionValues.unit(parts.group(2)));
  }

  /** {@code [[[year:]month:]day:]hour:minute}: the next such time. */
  static Instant moment(String text, ZonedDateTime now) throws SyntaxException {
    OptionValues.match(MOMENT, text, "[[[year:]month:]day:]hour:minute");
    return OptionValues.nextTime(now, Stream.of(text.split(":")).map(Integer::valueOf).toList(), 0);
  }

  /** A queue's {@code RES_REQ} as a small request, with the text as its attribute {@code -R}. */
  public static JobRequest requirement(String text, Optional<Memory> bareSizeUnit, Origin origin)
      throws SyntaxException {

    RequestDraft job =
        new RequestDraft(Dialect.LSF, BsubOptions.TABLE, CommandLine.EMPTY, Context.NOWHERE);
    ResourceRequirement requirement = new ResourceRequirement(job, bareSizeUnit);
    requirement.add(GivenOption.of("-R", text, origin));
    requirement.resolve();
    return job.request();
  }

  /** With one slash before each part, and none at the end. */
  public static String jobGroup(String text) throws SyntaxException {
    OptionValues.match(JOB_GROUP, text, "a job group, such as /project/step");
    return ("/" + text).replaceAll("/+", "/").replaceFirst("/$", "");
  }

  /** {@code 3 9}, or {@code all ~1 ~2}. A code in {@code EXCLUDE()} may come back to its host. */
  static List<Integer> exitCodes(String text) throws SyntaxException {
    Set<Integer> codes = new TreeSet<>();
    Set<Integer> excepted = new TreeSet<>();
    for (String word : OptionValues.list(text.replaceAll("EXCLUDE\\(|\\)", " "))) {
      if (word.equals("all")) {
        IntStream.rangeClosed(1, 255).forEach(codes::add);
      } else {
        (word.startsWith("~") ? excepted : codes)
            .add(OptionValues.between(1, 255, word.replaceFirst("^~", "")));
      }
    }
    codes.removeAll(excepted);
    return List.copyOf(codes);
  }
}
