package org.qferry.slurm.record;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.Dialect;

/**
 * Marks one submission, at the start of its job's comment. It names the job's record, and finds the
 * job again when sbatch's answer is lost.
 */
public record Tag(Dialect dialect, String name) {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern COMMENT =
      Pattern.compile(
          Stream.of(Dialect.values())
              .map(Dialect::name)
              .collect(Collectors.joining("|", "qferry:(", "):([0-9a-f]{16})(?: |$)")));

  public static Tag fresh(Dialect dialect) {
    return new Tag(dialect, HexFormat.of().toHexDigits(RANDOM.nextLong()));
  }

  /** Every user can read a job's old number from it. No fresh tag comes near so small a value. */
  public static Tag ofCarried(Dialect dialect, long oldNumber) {
    return new Tag(dialect, HexFormat.of().toHexDigits(oldNumber));
  }

  public Optional<Long> oldNumber() {
    return Optional.of(name)
        .filter(digits -> digits.startsWith("00000000"))
        .map(HexFormat::fromHexDigitsToLong);
  }

  public static Optional<Tag> in(String comment) {
    Matcher parts = COMMENT.matcher(comment);
    return parts.lookingAt()
        ? Optional.of(new Tag(Dialect.valueOf(parts.group(1)), parts.group(2)))
        : Optional.empty();
  }

  /** What the job's owner wrote. */
  public static String restOf(String comment) {
    Matcher parts = COMMENT.matcher(comment);
    if (!parts.lookingAt()) {
      return comment;
    }
    return runLogIn(comment).isPresent() ? "" : comment.substring(parts.end());
  }

  /** See {@code qf_publish_log}. */
  static Optional<String> runLogIn(String comment) {
    Matcher parts = COMMENT.matcher(comment);
    return parts.lookingAt() && comment.startsWith("|start ", parts.end())
        ? Optional.of(comment.substring(parts.end()))
        : Optional.empty();
  }

  public String before(String comment) {
    return "qferry:" + dialect + ":" + name + (comment.isEmpty() ? "" : " " + comment);
  }
}
