package org.qferry.model.source;

/**
 * Names one thing that can be set.
 *
 * @param id lower-case words joined by {@code _}. It is stored and printed, so it never changes.
 * @param <O> what it is set on
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // they type Settings.get and Settings.with
public record Key<O, T>(String id) {
  @Override
  public String toString() {
    return id;
  }
}
