package org.qferry.dialects.script;

import org.qferry.model.diagnostic.Code;

/** What can be amiss in a script's directives or a submit command's options. */
public enum ScriptCode implements Code {
  UNKNOWN_OPTION("The command has no such option."),
  AMBIGUOUS_OPTION("A shortened option could be one of several."),
  MISSING_VALUE("An option lacks its value."),
  UNEXPECTED_VALUE("A flag is given a value."),
  BAD_VALUE("An option's value cannot be read."),
  BAD_RANGE("A range of nodes or slots runs backwards."),
  BAD_RESOURCE_LIST("The list after -l or -W cannot be split into resources."),
  RESOURCE_WITHOUT_VALUE("A resource after -l has no value."),
  UNKNOWN_RESOURCE("No such resource is known, though a site may have made it."),
  BAD_RESOURCE_VALUE("A resource's value cannot be read."),
  BAD_NODE_SPEC("A node specification that no node could ever match."),
  BAD_ARRAY("An array's indexes cannot be read."),
  BAD_DEPENDENCY("A dependency cannot be read."),
  CONFLICT("Two options contradict each other, or one needs another."),
  STRAY_WORD("A word is neither an option nor an option's value."),
  EN_DASH("A typographic dash stands where a hyphen belongs."),
  INVISIBLE_CHARACTER(
      "A directive holds a character that cannot be seen, or bytes that are not UTF-8."),
  UNCLOSED_QUOTE("A quote is never closed."),
  UNREADABLE_SCRIPT("The file cannot be read, or is too large."),
  NO_DIRECTIVES("The file has no directives, so its dialect cannot be told."),
  BINARY_FILE("The script is not text."),
  EMPTY_SCRIPT("There is nothing to run."),
  NO_INTERPRETER("A Slurm script does not start with #!."),
  NOT_ACTED_ON("The option or resource is known, but has no effect here."),
  NOT_HONOURED(
      "The option or resource would change the job's result, and qferry cannot carry it out."),
  SLURM_RELEASE("Some releases of Slurm from 22.05 to 26.05 take this, and some do not."),
  NEEDS_SLURM("Slurm can do this, and the built-in engine refuses it."),
  IGNORED_DIRECTIVE("A line looks like a directive, but the command does not read it."),
  LATE_DIRECTIVE("A directive stands after the first command."),
  OPTION_IN_COMMENT("An option after a # on a #PBS line counts."),
  FOREIGN_DIRECTIVE("The script also has another system's directives."),
  OVERRIDDEN("An option is given twice, and this one loses."),
  ADJUSTED("The request is not taken quite as written."),
  FORGIVEN("The old system refused or mishandled this; it is read as it was meant."),
  SUSPICIOUS_VALUE("A value is legal, but probably not what was meant."),
  NEVER_RUNS("The site would refuse the job, or keep it waiting for ever."),
  CRLF("The script has Windows line ends."),
  CR_LINE_ENDS("The script's lines end in a carriage return alone, as on old Macs.");

  private final String meaning;

  ScriptCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
