package org.qferry.dialects.lsf.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.JobId;
import org.qferry.model.text.ClassResource;

/** Against the log of a real Openlava 4.0. */
class AcctLinesTest {
  private static final List<String> RECORDED =
      ClassResource.read(AcctLinesTest.class, "lsb.acct").raw().lines().toList();

  private static FinishRecord read(String line) throws SyntaxException {
    return AcctReader.read(line).orElseThrow();
  }

  @Test
  void readsAnElementThatFailedAndAJobThatNeverRan() throws SyntaxException {
    FinishRecord element = read(RECORDED.get(0));
    assertThat(element.id()).isEqualTo(JobId.of(102, 2));
    assertThat(element.succeeded()).isFalse();
    assertThat(element.waitStatus()).isEqualTo(3 << 8);
    assertThat(element.slots()).containsExactly("n03");
    assertThat(element.usage().cpuTime()).hasMillis(13);
    assertThat(read(RECORDED.get(4)).asked().command()).isEqualTo("grep -c \"BSUB\"");
    assertThat(read(RECORDED.get(6)).started()).isEmpty();
  }

  @Test
  void readsTheShortFormOfSeveralSlotsOnAHost() throws SyntaxException {
    assertThat(read(RECORDED.get(0).replace(" 1 \"n03\"", " 2 \"3*n03\" \"n01\"")).slots())
        .containsExactly("n03", "n03", "n03", "n01");
  }

  @Test
  void writesEachRecordedLineBackButForWhatIsNotMeasured() throws SyntaxException {
    for (String line : RECORDED) {
      assertThat(masked(AcctWriter.line(read(line)).strip())).isEqualTo(masked(line));
    }
  }

  /** The options' bits, the 19 fields of usage and the swap. */
  private static String masked(String line) {
    return line.replaceFirst("^((?:\\S+ ){5})\\d+", "$1BITS")
        .replaceFirst(" -?\\d+\\.\\d{6}(?: -?[\\d.]+){18} \"", " USAGE \"")
        .replaceFirst("-?\\d+ -?\\d+ \"\" \"\"$", "MEMORY");
  }

  @Test
  void setsTheBitsThatOpenlavaSetForTheSameOptions() throws SyntaxException {
    FinishRecord merge = read(RECORDED.get(4));
    Map<String, String> options = new HashMap<>(merge.asked().options());
    options.put("-J", "merge");

    assertThat(AcctWriter.line(with(merge, "x", options)).split(" ", 7)[5])
        .isEqualTo(RECORDED.get(4).split(" ", 7)[5]);
  }

  @Property(tries = 200, seed = "1")
  void anyTextStaysOneFieldOfOneLine(@ForAll @StringLength(max = 30) String text)
      throws SyntaxException {
    String command = text + "\" 1 \n\"JOB_FINISH\"\r";
    String line = AcctWriter.line(with(read(RECORDED.get(0)), command, Map.of()));

    assertThat(line.lines()).hasSize(1);
    assertThat(read(line).asked().command())
        .hasSameSizeAs(command)
        .endsWith("\" 1  \"JOB_FINISH\" ");
    assertThat(read(line).id()).isEqualTo(JobId.of(102, 2));
  }

  @Test
  void passesOverOtherRecordsAndSaysWhereALineIsBroken() throws SyntaxException {
    assertThat(AcctReader.read("\"EVENT_ADRSV_FINISH\" \"10.1\" 1")).isEmpty();
    assertThat(AcctReader.read(" \r")).isEmpty();
    assertThat(AcctReader.read("\uFEFF" + RECORDED.get(0) + "\r"))
        .isEqualTo(AcctReader.read(RECORDED.get(0)));
    assertThatThrownBy(() -> read(RECORDED.get(0).substring(0, 60)))
        .hasMessage("expected more fields");
    assertThatThrownBy(() -> read("\"JOB_FINISH\" \"40\" soon")).hasMessage("expected a number");
  }

  private static FinishRecord with(FinishRecord job, String command, Map<String, String> options) {
    FinishRecord.Asked old = job.asked();
    return new FinishRecord(
        job.id(),
        job.uid(),
        job.user(),
        job.queue(),
        new FinishRecord.Asked(
            old.name(),
            command,
            old.project(),
            old.fromHost(),
            old.directory(),
            old.slots(),
            old.begin(),
            old.deadline(),
            options),
        job.submitted(),
        job.started(),
        job.ended(),
        job.slots(),
        job.succeeded(),
        job.waitStatus(),
        job.usage());
  }
}
