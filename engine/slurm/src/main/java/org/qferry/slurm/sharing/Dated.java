package org.qferry.slurm.sharing;

/**
 * @param askedAt by {@link System#nanoTime}. It shows all that had happened by then.
 * @param answeredAt it shows nothing that has happened since
 */
public record Dated<V>(V value, long askedAt, long answeredAt) {
  /** One that has just come. */
  public Dated(V value, long askedAt) {
    this(value, askedAt, System.nanoTime());
  }

  public boolean isFrom(long notBefore) {
    return askedAt - notBefore >= 0;
  }
}
