package org.qferry.grammars;

/** Text that is not in a language. The message is fit for users. */
public final class SyntaxException extends Exception {
  private static final long serialVersionUID = 1L;

  private final int start;
  private final int end;

  /** The offsets are into the text that was parsed. */
  public SyntaxException(String message, int start, int end) {
    super(message, null, false, false);
    this.start = start;
    this.end = end;
  }

  /** The same mistake, in a text that has {@code offset} more bytes before it. */
  public SyntaxException shifted(int offset) {
    return new SyntaxException(getMessage(), start + offset, end + offset);
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
