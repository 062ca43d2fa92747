package org.qferry.shims.call;

/** Ends a command with a message on stderr, in the old program's own words, and its exit status. */
public final class Complaint extends Exception {
  private static final long serialVersionUID = 1L;

  private final String text;
  private final int status;

  /**
   * @param text one or more lines, with no final line end
   */
  public Complaint(int status, String text) {
    super(text, null, false, false);
    this.text = text;
    this.status = status;
  }

  /** Returns the exit status. */
  public int tell(Invocation call) {
    if (!text.isEmpty()) {
      call.err().println(text);
    }
    return status;
  }

  public String text() {
    return text;
  }

  public int status() {
    return status;
  }
}
