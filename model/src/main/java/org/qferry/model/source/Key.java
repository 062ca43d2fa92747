package org.qferry.model.source;

/**
 * Names one thing that can be set. Each is a constant, and equal only to itself: a node's memory
 * and a job's are different keys with one id.
 *
 * @param <O> what it is set on
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // they type Settings.get and Settings.with
public final class Key<O, T> {
  private final String id;

  /**
   * @param id lower-case words joined by {@code _}. It is stored and printed, so it never changes.
   */
  public Key(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }

  @Override
  public String toString() {
    return id;
  }
}
