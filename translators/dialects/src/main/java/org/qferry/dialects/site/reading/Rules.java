package org.qferry.dialects.site.reading;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;

/**
 * The settings of one kind of section, by name in any case, and what to do with each. In a list of
 * names, blanks separate them, and a final {@code *} stands for any ending.
 *
 * @param <T> what the settings are applied to
 */
public final class Rules<T> {
  /** Puts a setting into the model. */
  public interface Action<T> {
    void apply(T target, Written setting) throws BadValue, SyntaxException;
  }

  /** Puts a setting into the model, with no one thing as its target. */
  public interface Step {
    void take() throws BadValue, SyntaxException;
  }

  /** Makes a value of a setting's text. */
  public interface Reader<V> {
    V read(String text) throws BadValue, SyntaxException;
  }

  private record Rule<T>(String name, Optional<Action<T>> action, Optional<Verdict> verdict) {}

  private final String owner;
  private final Map<String, Rule<T>> byName = new LinkedHashMap<>();
  private final Map<String, Rule<T>> byPrefix = new LinkedHashMap<>();

  /**
   * @param owner completes "X is not a setting of": "a Torque queue"
   */
  public Rules(String owner) {
    this.owner = owner;
  }

  /** The commonest action: the value goes under one key. */
  public static <O, V> Action<SettingsDraft<O>> set(Key<O, V> key, Reader<V> reader) {
    return (draft, setting) -> draft.set(key, reader.read(setting.value()), setting.place());
  }

  public Rules<T> on(String names, Action<T> action) {
    return add(names, Optional.of(action), Optional.empty());
  }

  /** For settings that stay out of the model, whatever their value. */
  public Rules<T> rule(String names, Verdict verdict) {
    return add(names, Optional.empty(), Optional.of(verdict));
  }

  public Rules<T> notApplicable(String why, String names) {
    return rule(names, Verdict.notApplicable(why));
  }

  public Rules<T> dropped(String names, String why, String remedy) {
    return rule(names, Verdict.dropped(why, remedy));
  }

  public boolean knows(String name) {
    return find(name).isPresent();
  }

  public void apply(T target, Written setting, Ledger ledger) {
    Optional<Rule<T>> found = find(setting.name());
    if (found.isEmpty()) {
      List<String> known = byName.values().stream().map(Rule::name).toList();
      ledger.reject(
          SiteCode.UNKNOWN_KEY
              .warning(setting.place(), setting.name() + " is not a known setting of " + owner)
              .withRemedy(
                  Spelling.suggest(setting.name(), known, "Check its spelling, or remove it.")));
      return;
    }
    found.get().verdict().ifPresent(verdict -> ledger.rule(setting.place(), verdict));
    found.get().action().ifPresent(action -> attempt(action, target, setting, ledger));
  }

  public static <T> void attempt(Action<T> action, T target, Written setting, Ledger ledger) {
    attempt(setting, ledger, () -> action.apply(target, setting));
  }

  /** Takes a step, and reports the setting's value if that is not fit for it. */
  public static void attempt(Written setting, Ledger ledger, Step step) {
    try {
      step.take();
    } catch (BadValue | SyntaxException mistake) {
      ledger.reject(
          setting.value().isEmpty()
              ? noValue(setting)
              : SiteCode.BAD_SETTING.error(
                  setting.place(),
                  "%s cannot be '%s': %s"
                      .formatted(
                          setting.name(), shortened(setting.value()), mistake.getMessage())));
    }
  }

  public static Diagnostic noValue(Written setting) {
    return SiteCode.NO_VALUE
        .warning(setting.place(), setting.name() + " is given no value, so this changes nothing")
        .withRemedy("Give it a value, or remove it.");
  }

  private static String shortened(String value) {
    return value.length() <= 60 ? value : value.substring(0, 60) + "...";
  }

  private Rules<T> add(String names, Optional<Action<T>> action, Optional<Verdict> verdict) {
    for (String name : SettingValues.names(names)) {
      (name.endsWith("*") ? byPrefix : byName)
          .put(SettingValues.upper(name.replace("*", "")), new Rule<>(name, action, verdict));
    }
    return this;
  }

  private Optional<Rule<T>> find(String name) {
    String folded = SettingValues.upper(name);
    return Optional.ofNullable(byName.get(folded))
        .or(
            () ->
                byPrefix.entrySet().stream()
                    .filter(prefix -> folded.startsWith(prefix.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }
}
