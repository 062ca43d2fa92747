package org.qferry.dialects.lsf.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;

/** The fields of a line of lsb.acct or lsb.events, one after another. */
public final class LogFields {
  private static final Pattern FIELD =
      Pattern.compile("\\G *(?:\"((?:[^\"]++|\"\")*+)\"|([^ \"]++))");
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,15}(\\.[0-9]*)?");

  private final Matcher fields;
  private int at;

  public LogFields(String line) {
    this.fields = FIELD.matcher(line.strip());
  }

  public String text() throws SyntaxException {
    if (!fields.find()) {
      throw expected("more fields");
    }
    at = fields.start();
    return fields.group(1) != null ? fields.group(1).replace("\"\"", "\"") : fields.group(2);
  }

  public void skip(int count) throws SyntaxException {
    for (int n = 0; n < count; n++) {
      text();
    }
  }

  public double decimal() throws SyntaxException {
    String text = text();
    if (!NUMBER.matcher(text).matches()) {
      throw expected("a number");
    }
    return Double.parseDouble(text);
  }

  public long number() throws SyntaxException {
    return (long) decimal();
  }

  /** Absent where the file has 0 or -1. */
  public Optional<Instant> time() throws SyntaxException {
    return Optional.of(number()).filter(seconds -> seconds > 0).map(Instant::ofEpochSecond);
  }

  /** A count, and so many texts. */
  public List<String> counted() throws SyntaxException {
    List<String> texts = new ArrayList<>();
    for (long left = number(); left > 0; left--) {
      texts.add(text());
    }
    return texts;
  }

  public SyntaxException expected(String what) {
    return new SyntaxException("expected " + what, at, at);
  }
}
