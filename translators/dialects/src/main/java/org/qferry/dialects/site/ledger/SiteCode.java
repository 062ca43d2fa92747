package org.qferry.dialects.site.ledger;

import org.qferry.model.diagnostic.Code;

/** Findings about a site's files. */
public enum SiteCode implements Code {
  NO_SITE_FILES("Nothing in the place given is a file of a known system."),
  UNREADABLE_FILE("A file cannot be opened, or is past a size limit."),
  UNUSED_FILE("A file is not one that qferry reads, or another was read in its place."),
  MIXED_SITE("The directory holds the files of more than one system."),
  MISSING_INCLUDE("A file that another includes is not among the site's files."),
  INCLUDE_LOOP("A file includes itself, or includes are nested too deeply."),
  SITE_SYNTAX("A line is not in its file's language."),
  NO_BREAK_SPACE("A file has no-break spaces where blanks belong."),
  UNKNOWN_KEY("The system that the file is for has no such setting."),
  NO_VALUE("A setting has a name but no value."),
  BAD_SETTING("A setting's value is not of the kind that it takes."),
  DEFINED_TWICE("A node or queue is defined more than once."),
  UNDEFINED_NAME("A setting names a node, queue or group that the site does not have."),
  HOST_PATTERN("A pattern for host names does not mean what it seems to."),
  RETIRED_KEY("Current Slurm refuses or ignores this setting."),
  ARCH_WITHOUT_NODES("Jobs get a default arch that no node has."),
  CPUS_NOT_DECLARED("A node's CPUs are not given, so it counts as having one."),
  MEMORY_NOT_DECLARED("A node's memory is not given."),
  NO_MEMORY_DEFAULT("Memory is tracked, and a job that asks for none gets all of a node's."),
  ROUTE_LOOP("Routing queues send jobs round in a circle."),
  QUEUE_CANNOT_RUN("No node can run the jobs of a queue."),
  ZERO_WEIGHT("A priority or share has no effect, because its weight is zero."),
  PARTIAL_SITE("The files lack something that a whole cluster needs."),
  SETTING_APPROXIMATED("Slurm is set to do nearly, but not exactly, the same."),
  SETTING_DROPPED("A setting has no counterpart in the converted site."),
  EDIT_CONFLICT("Converting again would change what was edited by hand."),
  EARLIER_CONVERSION("The folder was converted by a qferry that kept no record of its files."),
  NEXT_STEP("The converted site needs something done before it is complete.");

  private final String meaning;

  SiteCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
