package org.qferry.cluster;

import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;

/**
 * Where a job's wrapper says that its output is, and is to go. {@code spooling.sh} gives the lines.
 * The job can write anything among them, so their paths are for its owner's rights alone.
 */
public record OutputMarks(Map<Channel, Place> places, Map<Channel, Target> targets) {
  private static final Pattern PLACE =
      Pattern.compile(
          "place (stdout|stderr) (spooling|delivered|unread) (\\d{1,18}) (\\d{1,18}) (/[ -~]*|\\\\x2f[ -~]*)");
  private static final Pattern TARGET =
      Pattern.compile("target (stdout|stderr) (append|replace) ([0-7]{1,4}) ([ -~]+)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(?!00)([0-9a-f]{2})");

  /** One of a job's two outputs. */
  public enum Channel {
    STDOUT,
    STDERR;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How far the output has come. */
  public enum State {
    /** It is the whole of a file that may still grow. */
    SPOOLING,
    DELIVERED,
    /** The file is only kept for the command that follows the job, which is to remove it. */
    UNREAD
  }

  /** The stretch of a file that holds the output. Its size counts only once it is not spooling. */
  public record Place(State state, long offset, long size, Bytes path) {
    public static Place growing(Bytes path) {
      return new Place(State.SPOOLING, 0, 0, path);
    }
  }

  /** The output's destination. */
  public record Target(boolean appends, String umask, Bytes path) {}

  public static OutputMarks of(List<String> lines) {
    Map<Channel, Place> places = new EnumMap<>(Channel.class);
    Map<Channel, Target> targets = new EnumMap<>(Channel.class);
    for (String line : lines) {
      Matcher place = PLACE.matcher(line);
      Matcher target = TARGET.matcher(line);
      if (place.matches()) {
        places.put(
            Channel.valueOf(place.group(1).toUpperCase(Locale.ROOT)),
            new Place(
                State.valueOf(place.group(2).toUpperCase(Locale.ROOT)),
                Long.parseLong(place.group(3)),
                Long.parseLong(place.group(4)),
                path(place.group(5))));
      } else if (target.matches()) {
        targets.put(
            Channel.valueOf(target.group(1).toUpperCase(Locale.ROOT)),
            new Target(target.group(2).equals("append"), target.group(3), path(target.group(4))));
      }
    }
    return new OutputMarks(places, targets);
  }

  /**
   * @param spool where the output is if no mark says, as with a job that an earlier release started
   */
  public Place place(Channel channel, String spool) {
    return Optional.ofNullable(places.get(channel))
        .orElseGet(() -> Place.growing(Bytes.of(spool + "/" + channel)));
  }

  private static Bytes path(String escaped) {
    return Bytes.ofRaw(
        ESCAPE
            .matcher(escaped)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(code.group(1))))));
  }
}
