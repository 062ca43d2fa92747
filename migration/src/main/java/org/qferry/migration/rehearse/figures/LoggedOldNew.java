package org.qferry.migration.rehearse.figures;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.function.Function;

/** A figure as logged, as replayed under the old policy, and as replayed under the new. */
public record LoggedOldNew<T>(T logged, T old, @JsonProperty("new") T slurm) {
  <R> LoggedOldNew<R> map(Function<T, R> change) {
    return new LoggedOldNew<>(change.apply(logged), change.apply(old), change.apply(slurm));
  }

  public List<T> inOrder() {
    return List.of(logged, old, slurm);
  }
}
