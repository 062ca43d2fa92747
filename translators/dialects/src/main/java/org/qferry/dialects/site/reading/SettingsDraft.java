package org.qferry.dialects.site.reading;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;

/** Settings under construction. It tells the ledger when one setting displaces or joins another. */
public final class SettingsDraft<O> implements HasSettings<O> {
  private final String name;
  private final Origin origin;
  private final Ledger ledger;
  private Settings<O> settings = Settings.none();

  public SettingsDraft(String name, Origin origin, Ledger ledger) {
    this.name = name;
    this.origin = origin;
    this.ledger = ledger;
  }

  public String name() {
    return name;
  }

  /** Where the thing is first named. */
  public Origin origin() {
    return origin;
  }

  public Ledger ledger() {
    return ledger;
  }

  @Override
  public Settings<O> settings() {
    return settings;
  }

  public <T> void set(Key<O, T> key, T value, Origin from) {
    sourced(key).ifPresent(old -> yieldTo(old, new Sourced<>(value, from)));
    settings = settings.with(key, value, from);
  }

  /** For many things that one line defines alike. */
  public void setAll(Settings<O> shared) {
    settings = settings.keys().isEmpty() ? shared : settings.overlaidWith(shared);
  }

  /** Sets it only if nothing else has. */
  public <T> void offer(Key<O, T> key, T value, Origin from) {
    sourced(key).ifPresent(kept -> yieldTo(new Sourced<>(value, from), kept));
    settings = settings.withDefault(key, value, from);
  }

  /** Of two figures for one thing, the lower counts. */
  public <T extends Comparable<T>> void lower(Key<O, T> key, T value, Origin from) {
    if (get(key).filter(old -> old.compareTo(value) <= 0).isPresent()) {
      offer(key, value, from);
    } else {
      set(key, value, from);
    }
  }

  /** A switch is a key only while it is on. */
  public void setSwitch(Key<O, Boolean> key, boolean on, Origin from) {
    if (on) {
      set(key, true, from);
    } else {
      unset(key, from);
    }
  }

  /** The setting says that the key does not apply, which is also what Slurm assumes. */
  public void unset(Key<O, ?> key, Origin from) {
    origin(key).ifPresent(old -> ledger.replaced(old, from));
    settings = settings.without(key);
    asSlurmDoes(from);
  }

  /** The setting asks for what happens anyway. */
  public void asSlurmDoes(Origin from) {
    ledger.ruleIfUnused(from, Verdict.SLURM_DEFAULT);
  }

  /** Adds to a list, without repeats. */
  public <T> void add(Key<O, List<T>> key, List<T> more, Origin from) {
    Set<T> all = new LinkedHashSet<>(list(key));
    all.addAll(more);
    extend(key, List.copyOf(all), from);
  }

  public <T> void put(Key<O, Map<String, T>> key, String entry, T value, Origin from) {
    Map<String, T> all = new LinkedHashMap<>(get(key).orElse(Map.of()));
    all.put(entry, value);
    extend(key, Collections.unmodifiableMap(all), from);
  }

  /** Sets one of a group of settings, such as a queue's maximums. */
  public <P, T> void set(Key<O, Settings<P>> group, Key<P, T> key, T value, Origin from) {
    Settings<P> inner = get(group).orElse(Settings.none());
    inner.sourced(key).ifPresent(old -> yieldTo(old, new Sourced<>(value, from)));
    settings = settings.with(group, inner.with(key, value, from), origin(group).orElse(from));
  }

  /** Adds a default for jobs, in place of any earlier one that covers the same ground. */
  public void addDefault(Key<O, List<JobRequest>> key, JobRequest fallback, Origin from) {
    List<JobRequest> kept = new ArrayList<>();
    for (JobRequest old : list(key)) {
      if (Collections.disjoint(old.settings().keys(), fallback.settings().keys())) {
        kept.add(old);
      } else {
        old.settings().entries().values().forEach(value -> ledger.replaced(value.origin(), from));
      }
    }
    kept.add(fallback);
    settings = settings.with(key, List.copyOf(kept), origin(key).orElse(from));
  }

  private <T> void extend(Key<O, T> key, T grown, Origin from) {
    Origin first = origin(key).orElse(from);
    ledger.follows(from, first);
    settings = settings.with(key, grown, first);
  }

  private <T> void yieldTo(Sourced<T> loser, Sourced<T> winner) {
    if (loser.value().equals(winner.value()) && winner.origin() instanceof Span) {
      ledger.follows(loser.origin(), winner.origin());
    } else {
      ledger.replaced(loser.origin(), winner.origin());
    }
  }
}
