package org.qferry.scripts.commands;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.OptionTable;

/** The declaration of a command. It is filled once and then only read. */
public final class Declaration {
  private final String name;
  private final OptionTable table;
  private final List<SlurmEquivalent> equivalents = new ArrayList<>();
  private String synopsis = "";
  private boolean listsOptions = true;
  private int fewestOperands;
  private int mostOperands = Integer.MAX_VALUE;
  private boolean describesJob;
  private boolean teachesItself;
  private boolean listsJobs;

  private Declaration(String name, OptionTable table) {
    this.name = name;
    this.table = table;
  }

  /**
   * @param options as {@link OptionTable#plain} takes them
   */
  static Declaration command(String name, String options) {
    return new Declaration(name, new OptionTable(Getopt.Style.ANYWHERE).plain(options));
  }

  /** One whose options end at its first operand, which is a command to run. */
  static Declaration beforeCommand(String name, String options) {
    return new Declaration(name, new OptionTable(Getopt.Style.LEADING).plain(options));
  }

  /** A command that takes a submit command's options. It words its own mistakes. */
  static Declaration describingJob(String name, OptionTable table) {
    Declaration declaration = new Declaration(name, table);
    declaration.describesJob = true;
    return declaration;
  }

  /** Options that the old command had, and that end this one with a message. */
  Declaration refusing(String options) {
    table.unsupported(options);
    return this;
  }

  /** All that follows the name in the usage text. */
  Declaration usage(String text) {
    synopsis = text;
    listsOptions = false;
    return this;
  }

  /** The end of a usage text that begins with the options of the table. */
  Declaration operands(String text) {
    synopsis = text;
    return this;
  }

  /** One that changes nothing, and that tools call again and again. */
  Declaration listingJobs() {
    listsJobs = true;
    return this;
  }

  Declaration atLeast(int operands) {
    fewestOperands = operands;
    return this;
  }

  Declaration atMost(int operands) {
    mostOperands = operands;
    return this;
  }

  /**
   * The first whose condition holds counts. See {@link SlurmEquivalent} for how they are written.
   */
  Declaration inSlurm(String condition, String template) {
    equivalents.add(new SlurmEquivalent(condition, template));
    return this;
  }

  Declaration inSlurm(String template) {
    return inSlurm("", template);
  }

  /** For a command that works out the arguments of its equivalent as it runs. */
  Declaration inSlurmStartsWith(String words) {
    teachesItself = true;
    return inSlurm(words);
  }

  public String name() {
    return name;
  }

  public OptionTable table() {
    return table;
  }

  public boolean listsJobs() {
    return listsJobs;
  }

  public boolean describesJob() {
    return describesJob;
  }

  public boolean takesOperands(int count) {
    return count >= fewestOperands && count <= mostOperands;
  }

  public String synopsis() {
    return synopsis;
  }

  public String usage() {
    Stream<String> options =
        table.options().stream()
            .filter(option -> listsOptions && option.effect() == KnownOption.Effect.ACTED_ON)
            .map(option -> " [" + option.name() + (option.takesValue() ? " VALUE]" : "]"));
    return (name + options.collect(joining()) + " " + synopsis).strip();
  }

  /** The Slurm command for its plainest use. */
  public String counterpart() {
    return equivalents.get(equivalents.size() - 1).command();
  }

  /** The Slurm commands that do what one call does. None if the command works them out itself. */
  public <E extends Exception> List<String> inSlurm(SlurmEquivalent.Values<E> call) throws E {
    for (SlurmEquivalent equivalent : equivalents) {
      if (!teachesItself && equivalent.appliesTo(call)) {
        return equivalent.lines(call);
      }
    }
    return List.of();
  }
}
