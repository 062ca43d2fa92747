package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.util.List;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.job.Submission;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmErrors;

/** {@code salloc}. */
public final class Salloc {

  private Salloc() {}

  public static int run(ShimCall call) throws IOException, InterruptedException, Complaint {
    SlurmErrors.refuse(call.options().mistakes(), call);
    Bytes shell = call.environment().bytes("SHELL").orElse(Bytes.of(call.caller().shell()));
    List<Bytes> command = call.operands().isEmpty() ? List.of(shell) : call.options().operands();
    AllocationJob job = new AllocationJob(call);
    Reading reading = job.read("SALLOC_");
    Submission submission =
        job.submit(reading.request(), reading.diagnostics(), command, call.isAtTerminal());
    String allocation = " job allocation " + submission.number();
    int status = job.run(submission, () -> job.report("Granted" + allocation));
    job.report("Relinquishing" + allocation);
    return status;
  }
}
