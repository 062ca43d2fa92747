package org.qferry.model.request.value;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * A path with gaps that are filled when the job runs. Readers anchor it: it starts with a slash, or
 * with {@link Field#SUBMIT_DIRECTORY} or {@link Field#HOME}.
 */
public record PathTemplate(List<Part> parts) {
  public PathTemplate {
    parts = List.copyOf(parts);
  }

  public static PathTemplate of(Part... parts) {
    return new PathTemplate(List.of(parts));
  }

  public PathTemplate then(Part... more) {
    return new PathTemplate(Stream.concat(parts.stream(), Stream.of(more)).toList());
  }

  /** With its gaps named: {@code {submit}/{name}.o{number}}. */
  @Override
  public String toString() {
    return parts.stream().map(Part::toString).collect(joining());
  }

  /** A stretch of a path. */
  public sealed interface Part {}

  public record Literal(String text) implements Part {
    @Override
    public String toString() {
      return text;
    }
  }

  /** A fact about the job. A number is padded with zeros to {@code width}. */
  public record Gap(Field field, int width) implements Part {
    public Gap(Field field) {
      this(field, 0);
    }

    @Override
    public String toString() {
      return "{" + field.label + (width > 0 ? ":" + width : "") + "}";
    }
  }

  /**
   * One of the job's variables. If the job has none of that name, the path keeps {@code written}.
   */
  public record Variable(String name, String written) implements Part {
    @Override
    public String toString() {
      return written;
    }
  }

  /** The facts that can fill a {@link Gap}. */
  public enum Field {
    SUBMIT_DIRECTORY("submit"),
    HOME("home"),
    USER("user"),
    /** The job's name, without any array index. */
    NAME("name"),
    /** The job's number, which an array's elements share. */
    NUMBER("number"),
    /** An element's own number, where its dialect gives it one; otherwise {@link #NUMBER}. */
    OWN_NUMBER("own_number"),
    /** The id as the job's dialect prints it: {@code 12[3].head}. */
    FULL_ID("jobid"),
    /** Outside an array, what the job's dialect puts there. */
    INDEX("index"),
    /** The last digit of {@link #INDEX}. */
    INDEX_DIGIT("index_digit"),
    /** How often the job has been started before. */
    RESTARTS("restarts"),
    /** The first node. */
    NODE("node");

    private final String label;

    Field(String label) {
      this.label = label;
    }
  }
}
