package org.qferry.dialects.script;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.condition.Conditions;
import org.qferry.grammars.requirement.Requirements;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.Selection;
import org.qferry.model.text.English;

/** A request's values in words, in no dialect's spelling. */
public final class ValueText {
  private ValueText() {}

  public static String of(Object value) {
    if (value instanceof Boolean on) {
      return on ? "yes" : "no";
    } else if (value instanceof Enum<?> constant) {
      return English.of(constant);
    } else if (value instanceof List<?> list) {
      return list.isEmpty() ? "none" : list.stream().map(ValueText::of).collect(joining(", "));
    } else if (value instanceof Duration time) {
      return time(time);
    } else if (value instanceof MemoryRequest memory) {
      return memory
          .size()
          .map(size -> size + " per " + memory.basis())
          .orElse("all of each node's");
    } else if (value instanceof GpuRequest gpus) {
      return gpus.count()
          + gpus.type().map(type -> " " + type).orElse("")
          + " per "
          + of(gpus.per());
    } else if (value instanceof CountedResource counted) {
      return counted.count() + " " + counted.name() + " per " + of(counted.per());
    } else if (value instanceof OutputFile file) {
      return file.path() + (file.append() ? ", appended to" : "");
    } else if (value instanceof Hosts.Choice choice) {
      return choice.name() + (choice.preference() == 0 ? "" : "+" + choice.preference());
    } else if (value instanceof ArraySpec array) {
      return ArrayRanges.print(array);
    } else if (value instanceof Dependency dependency) {
      return Conditions.print(dependency);
    } else if (value instanceof Selection selection) {
      return Requirements.print(selection);
    } else if (value instanceof Export export) {
      return export(export);
    }
    return value.toString();
  }

  /** With its units, since the dialects read {@code 10:00} in different ways. */
  private static String time(Duration time) {
    StringJoiner text = new StringJoiner(" ").setEmptyValue("0 s");
    long[] amounts = {time.toHours(), time.toMinutesPart(), time.toSecondsPart()};
    List<String> units = List.of(" h", " min", " s");
    IntStream.range(0, amounts.length)
        .filter(i -> amounts[i] > 0)
        .forEach(i -> text.add(amounts[i] + units.get(i)));
    return text.toString();
  }

  private static String export(Export export) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
    if (export.all()) {
      text.add("all");
    }
    export
        .named()
        .forEach(
            named -> text.add(named.name() + named.value().map(bytes -> "=" + bytes).orElse("")));
    export.except().forEach(name -> text.add("not " + name));
    return text.toString();
  }
}
