package org.qferry.model.source;

/** Where a value came from. A place in a file is a {@link Span}. */
public sealed interface Origin
    permits Span, Origin.CommandLine, Origin.Variable, Origin.WholeFile, Origin.Default {
  /** A few words for people: {@code job.sh:3:6}, {@code option -l mem=1gb}. */
  String describe();

  /** The path of its file; if it is in none, the words that describe it. */
  default String source() {
    return this instanceof Span span ? span.path() : describe();
  }

  /** An option as it was typed, with its value. */
  record CommandLine(String option) implements Origin {
    @Override
    public String describe() {
      return "option " + option;
    }
  }

  /** One of the caller's environment variables. */
  record Variable(String name) implements Origin {
    @Override
    public String describe() {
      return "variable " + name;
    }
  }

  /** A file or directory as a whole, for what it lacks or is. */
  record WholeFile(String path) implements Origin {
    @Override
    public String describe() {
      return path;
    }
  }

  /** Nobody wrote it: it is the default of a system, a queue or a site. */
  record Default(String of) implements Origin {
    @Override
    public String describe() {
      return "default of " + of;
    }
  }
}
