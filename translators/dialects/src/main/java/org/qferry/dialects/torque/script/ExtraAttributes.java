package org.qferry.dialects.torque.script;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.model.request.value.Dependency.Milestone;
import org.qferry.model.request.value.Dependency.Target;
import org.qferry.model.source.Origin;

/** The attributes of {@code -W}. */
final class ExtraAttributes {
  private static final Pattern TYPE =
      Pattern.compile("(after|before)(|start|ok|notok|any)(array)?");
  private static final Pattern JOB =
      Pattern.compile(
          "([0-9]{1,18})(?:\\[([0-9]{1,9})?])?(?:\\[([0-9]{1,9})])?(?:[.@][^\\[]*)?(?:\\[([0-9]{1,9})])?");
  private static final Pattern UMASK = Pattern.compile("0*([0-7]{1,3})");

  private static final Pattern DECIMAL_UMASK = Pattern.compile("([0-9]{1,3})");

  private ExtraAttributes() {}

  /** Returns the resources that {@code x=} passes to the scheduler and {@code -l} could too. */
  static Map<String, GivenOption> apply(RequestDraft job) {
    Map<String, GivenOption> resources = new LinkedHashMap<>();
    for (GivenOption attribute : merged(job)) {
      job.attribute(attribute.name(), attribute.text());
      try {
        apply(job, attribute, resources);
      } catch (SyntaxException fault) {
        ScriptCode kind =
            attribute.name().equals("depend") ? ScriptCode.BAD_DEPENDENCY : ScriptCode.BAD_VALUE;
        String message = RequestDraft.cannotRead(ResourceList.written(attribute), fault);
        job.refuse(
            Mistake.of(kind, "-W", attribute.text(), attribute.originAt(fault.start()), message)
                .about(attribute.name()));
      }
    }
    return resources;
  }

  /** A comma ends an attribute only if another name and {@code =} follow it. */
  private static Collection<GivenOption> merged(RequestDraft job) {
    Map<String, GivenOption> attributes = new LinkedHashMap<>();
    for (GivenOption list : job.all("-W")) {
      job.attempt(list, ScriptCode.BAD_VALUE, (draft, given) -> merge(given, attributes));
    }
    return attributes.values();
  }

  private static void merge(GivenOption list, Map<String, GivenOption> attributes)
      throws SyntaxException {
    List<Term> terms = TermLists.resources(list.text().strip());
    if (terms.get(0).value().isEmpty()) {
      throw OptionValues.expected("attribute=value");
    }
    for (int first = 0, next = 1; first < terms.size(); first = next++) {
      Term head = terms.get(first);
      StringBuilder value = new StringBuilder(head.value().orElseThrow());
      while (next < terms.size() && terms.get(next).value().isEmpty()) {
        value.append(',').append(terms.get(next++).name());
      }
      GivenOption earlier = attributes.get(head.name());
      if (earlier != null && head.name().startsWith("stage")) {
        value.insert(0, earlier.text() + ",");
      }
      attributes.put(
          head.name().equals("x") ? "x=" + value : head.name(),
          GivenOption.of(head.name(), value.toString(), list.originAt(head.start())));
    }
  }

  private static void apply(
      RequestDraft job, GivenOption attribute, Map<String, GivenOption> resources)
      throws SyntaxException {
    String text = attribute.text();
    Origin origin = attribute.origin();
    switch (attribute.name()) {
      case "depend" -> dependencies(job, text, origin);
      case "group_list" -> job.set(Labels.GROUP, text.split("[,@]", -1)[0], origin);
      case "umask" -> {
        // Without a leading 0, Torque reads it as a decimal number.
        boolean isOctal = text.startsWith("0") || ResourceList.isForPbsPro(job);
        String digits =
            OptionValues.match(isOctal ? UMASK : DECIMAL_UMASK, text, "a mask such as 022")
                .group(1);
        job.set(Launch.UMASK, new Umask(Integer.parseInt(digits, isOctal ? 8 : 10) & 0777), origin);
      }
      case "block" ->
          job.set(
              Launch.WAIT, OptionValues.oneOf(Map.of("true", true, "false", false), text), origin);
      case "x" -> extensions(job, attribute, resources);
      case "stagein" -> job.set(Launch.STAGE_IN, new QsubFiles(job).staging(text, true), origin);
      case "stageout" -> job.set(Launch.STAGE_OUT, new QsubFiles(job).staging(text, false), origin);
      default -> job.notActedOn(attribute.name(), origin, "-W " + ResourceList.written(attribute));
    }
  }

  /** Maui's {@code x=KEY:VALUE;KEY:VALUE} */
  private static void extensions(
      RequestDraft job, GivenOption attribute, Map<String, GivenOption> resources) {
    for (String extension : attribute.text().split(";")) {
      String[] parts = extension.replaceFirst("(?i)^flags[:=](?=advres:)", "").split("[:=]", 2);
      String name = parts[0].toLowerCase(Locale.ROOT);
      if (parts.length == 2 && ResourceList.knows(name)) {
        resources.put(name, GivenOption.of(name, parts[1], attribute.origin()));
      } else {
        job.notActedOn("x", attribute.origin(), "-W x=" + extension);
      }
    }
  }

  private static void dependencies(RequestDraft job, String text, Origin origin)
      throws SyntaxException {
    List<Dependency> conditions = new ArrayList<>();
    for (List<Term> clause : TermLists.clauses(text).clauses()) {
      Term type = clause.get(0);
      Matcher kind = TYPE.matcher(type.name());
      if (type.name().equals("on") && clause.size() == 2) {
        conditions.add(new Dependency.Expected(OptionValues.positive(clause.get(1).name())));
        continue;
      } else if (type.name().startsWith("sync")) {
        job.notActedOn(type.name(), origin, "the dependency " + type.name());
        continue;
      } else if (!kind.matches() || clause.size() == 1) {
        throw new SyntaxException(
            "expected a type such as afterok, a colon and a job id", type.start(), type.end());
      }
      for (Term other : clause.subList(1, clause.size())) {
        Dependency condition = condition(milestone(kind.group(2)), other);
        if (kind.group(1).equals("before") && condition instanceof Dependency.Reached reached) {
          job.add(Timing.BEFORE, reached, origin);
        } else {
          conditions.add(condition);
        }
      }
    }
    if (!conditions.isEmpty()) {
      job.set(
          Timing.DEPENDENCY,
          conditions.size() == 1 ? conditions.get(0) : new Dependency.All(List.copyOf(conditions)),
          origin);
    }
  }

  private static Milestone milestone(String word) {
    return switch (word) {
      case "ok" -> Milestone.SUCCEEDED;
      case "notok" -> Milestone.FAILED;
      case "any" -> Milestone.ENDED;
      default -> Milestone.STARTED;
    };
  }

  /** {@code 12.head}, {@code 12[3]}, {@code 12[]}, or {@code 12[][5]} for any five elements. */
  private static Dependency condition(Milestone milestone, Term other) throws SyntaxException {
    Matcher parts = OptionValues.matchJobId(JOB, other.name().strip(), other);
    Target target = new Target.ById(OptionValues.jobId(parts), false);
    int count = (int) Math.max(OptionValues.field(parts, 3), OptionValues.field(parts, 4));
    return count == 0
        ? new Dependency.Reached(milestone, target)
        : new Dependency.Elements(
            target,
            ElementState.valueOf(milestone.name()),
            Comparison.AT_LEAST,
            OptionalInt.of(count));
  }
}
