package org.qferry.slurm.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class TableTest {
  /** Slurm quotes nothing, so a job's name must not be able to pass for further fields or jobs. */
  @Property(seed = "1", tries = 200)
  void anyNameStaysOneField(@ForAll List<@Chars({'|', '\n', ' ', ',', '1', 'a'}) String> names)
      throws IOException {
    Table table = new Table("Name JobID");
    String mark = table.formatOption().replaceFirst(".*:", "");
    String printed = names.stream().map(name -> name + mark + 7 + mark + "\n").collect(joining());

    assertThat(table.read(printed).stream().map(line -> line.raw("Name")))
        .containsExactlyElementsOf(names);
  }

  @Example
  void anAnswerOfAnotherShapeIsNotTakenForAnEmptyQueue() {
    assertThatIOException()
        .isThrownBy(() -> new Table("JobID").read("maintenance until noon\n"))
        .withMessage(
            "cannot understand Slurm's answer (maintenance until noon); this qferry knows Slurm 22.05 to 26.05");
  }
}
