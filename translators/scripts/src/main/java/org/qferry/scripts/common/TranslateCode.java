package org.qferry.scripts.common;

import org.qferry.model.diagnostic.Code;

/** Where a translation departs from its original, or rests on an assumption. */
public enum TranslateCode implements Code {
  NOT_TRANSLATED("Slurm has no way to ask for this, so it is left out."),
  APPROXIMATED("Slurm is asked for the nearest thing that it has."),
  ASSUMED("Only the old site's configuration could tell; --site gives it."),
  ASSUMED_HOME("An #SBATCH line cannot name the home directory; --home says where homes are."),
  SITE_DEFAULT("A default of the old queue or server is written into the script."),
  OLD_JOB_ID("A dependency names a job by its number on the old system."),
  NO_ARRAY("A file's name has an array's index, and the script alone is no array."),
  OUTPUT_DIRECTORY("Slurm 22.05 fails a job whose output directory does not exist."),
  MOVED_TO_CALLS("A directive differs between the calls that submit the script, so they give it."),
  PLACEHOLDER(
      "A template's placeholder is kept, and must be filled in as Slurm writes such a value."),
  INTERPRETER_ADDED("The script had no #! line, which sbatch needs."),
  LINE_ENDS("sbatch refuses Windows line ends and NUL bytes."),
  VARIABLE_NOT_TRANSLATED(
      "The script uses a variable of the old system that nothing sets under Slurm."),
  PORTABLE_SCRIPT("The script already looks at Slurm's variables as well as the old ones."),
  CALL_REWRITTEN("A call of an old command is replaced by Slurm's, which prints in its own way."),
  CALL_NOT_REWRITTEN("A call of an old command is left, because no replacement is certain."),
  NESTED_SCRIPT("A job script inside this one is left, because no translation is certain."),
  SCRIPT_LEFT("A job script is left for the old commands, which the rest of its pipeline needs."),
  NO_DIRECTIVES_SKIPPED(
      "A file uses an old system's variables, and no translated job is seen to run it."),
  NEEDS_TRANSLATION("With --check: translating would change the script."),
  NOT_WRITTEN("The result could not be saved.");

  private final String meaning;

  TranslateCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
