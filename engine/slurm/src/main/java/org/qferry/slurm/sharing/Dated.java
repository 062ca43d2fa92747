package org.qferry.slurm.sharing;

/**
 * @param askedAt by {@link System#nanoTime}. It shows all that had happened by then.
 */
public record Dated<V>(V value, long askedAt) {
  public boolean isFrom(long notBefore) {
    return askedAt - notBefore >= 0;
  }
}
